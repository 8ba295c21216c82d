<cfscript>
include "../show.cfm";

show(find("b", "abcb"));
show(find("b", "abcb", 3));
show(find("B", "abc"));
show(find("", "abc"));
show(find("", "abc", 2));
show(find("", "abc", 9));
show(find("a", "abc", 0));
show(find("a", "abc", -3));
show(find("a", "abc", 9));
show(find("b", "😀éb"));
show("abc".find("c"));
show(find("", ""));

show(findNoCase("B", "abcb"));
show(findNoCase("B", "abcb", 3));
show(findNoCase("É", "café"));
show(findNoCase("", "abc"));
show(findNoCase("abcd", "abc"));
show(findNoCase("[", "{["));
show("abc".findNoCase("C"));
show(findNoCase("aab", "AAAB"));

show(findLast("b", "abcb"));
show(findLast("b", "abcb", 3));
show(findLast("bc", "abcb", 2));
show(findLast("x", "abc"));
show(findLast("", "abc"));
show(findLast("a", "abc", 0));
show(findLastNoCase("B", "abcb"));
show("abcb".findLast("b"));
show(findLastNoCase("É", "éaé", 2));

show(findOneOf("xc", "abcx"));
show(findOneOf("xc", "abcx", 4));
show(findOneOf("", "abc"));
show(findOneOf("a", "abc", 0));
show("abc".findOneOf("cb"));

show(compare("a", "b"));
show(compare("b", "a"));
show(compare("a", "A"));
show(compare("a", "a"));
show(compare(10, 9));
show(compare("😀", "ﬁ"));
show(compareNoCase("a", "A"));
show(compareNoCase("a", "B"));
show(compareNoCase("_", "a"));
show("b".compare("a"));

show(replace("a-b-c", "-", "+"));
show(replace("a-b-c", "-", "+", "ALL"));
show(replace("a-b-c", "-", "+", "other"));
show(replace("abc", "", "x"));
show(replace("aaa", "aa", "b", "all"));
show(replace("aAa", "A", ""));
show(replace("a b", {"a": "1", "b": 2}));
show(replace("abc", ["a": "b", "b": "c"]));
show(replace("abc", ["ab": "1", "abc": "2"]));
showErrorType(() => replace("abc", "a"));
showErrorType(() => replace("abc", [], "a"));
show(replace(101, 1, 2, "all"));
show("aa".replace("a", "b"));
show("aa".replace("a", "b", "all"));
show(replace(string="aa", find="a", repl="b"));

show(replace("a-b-c", "-", (found, at, whole) => "[#found##at##whole#]", "all"));
show(replace("a-b-c", "-", () => 1));

show(replaceNoCase("aAa", "A", "x"));
show(replaceNoCase("aAa", "A", "x", "all"));
showErrorType(() => replaceNoCase("a", "", "x"));
show(replaceNoCase("ÉtÉ", "é", "e", "all"));
show(replaceNoCase("aB", {"b": "x"}));

show(replaceList("abc", "a,b", "b,c"));
show(replaceList("abc", "a,b,c", "1"));
show(replaceList("abc", "a;b", "1;2", ";"));
show(replaceList("abc", "a;b", "1|2", ";", "|"));
show(replaceList("abc", "a,b,c", "1,,3"));
show(replaceList("abc", "a,b,c", "1,,3", true));
show(replaceList("abc", "a,b,c", "1,,3", ",", ",", true));
show(replaceListNoCase("ABC", "a,b", "1,2"));
show(replaceList("abc", "a;b;c", "1;;3", ";", true));
</cfscript>
