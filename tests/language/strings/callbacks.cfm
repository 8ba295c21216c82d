<cfscript>
include "../show.cfm";

show(stringMap("abc", (c) => c & c));
show(stringMap("ab", (c, i, s) => c & i & s));
show(stringFilter("a1b", (c) => !isNumeric(c)));
show(stringReduce("abc", (sum, c) => c & sum, ""));
show(stringSome("abc", (c) => c == "b"));
show(stringEvery("abc", (c) => c == "b"));
show(stringEvery("", (c) => false));
show("ab".map((c) => uCase(c)));
show(stringEach("ab", (c, i) => writeOutput(c & i)));
show(stringMap("a", function(){return arrayLen(arguments)}));
show(stringReduce("a", function(){return arrayLen(arguments)}, 0));

show(listMap("a,,b", (e) => e & e));
show(listMap("a;b", (e, i, l, d) => e & i & l & d, ";"));
show(listMap("a,,b", (e, i) => i, ",", true));
show(listMap("a::b:c", (e) => "<#e#>", "::"));
show(listMap("a;b:c", (e) => "<#e#>", ";:", false, false));
show(listMap("", (e) => 1));
show(listMap("", (e) => 1, ",", true));
show(listMap("1,2,3", (e) => e*2, ",", false, true, true, 2));
showError(() => listMap("a", (e) => []));
show(listMap("a,b", function(e){}));

show(listFilter("1,2,3,4", (e) => e%2 == 0));
show("a;b".listFilter((e, i) => i>1, ";"));
showError(() => listFilter("a", (e) => "x"));
show(listReduce("1,2,3", (s, e) => s+e, 0));
show(listReduce("a;b", (s, e, i, l, d) => s & e & i & l & d, "", ";"));
show(listReduce("", (s, e) => 1));
show(listSome("1,2", (e) => e>1));
show(listSome("", (e) => true));
show(listEvery("1,2", (e) => e>1));
show(listEach("a,b", (e, i, l, d) => writeOutput(e & i & l & d)));
show("a,b".listEach((e) => 1));
</cfscript>
