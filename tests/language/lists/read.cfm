<cfscript>
include "../show.cfm";

show(listLen("a,,b"));
show(listLen(""));
show(listLen("", ",", true));
show(listLen("a,,b,", ",", true));
show(listLen("a;b,c", ",;"));
show(listLen("abc", ""));
show(listLen(" "));
show(listLen("aébéc", "é"));
show("a,b".listLen());
show(listLen(list="a;b", delimiter=";"));

show(listFirst(",,a,b"));
show(listFirst(",a", ",", true));
show(listFirst(""));
show(listFirst(",,"));
show(listFirst("a,b", ""));
show(listFirst("a,,b;c,d", ",;", false, 3));
show(listFirst("a,,b", ",", true, 2));
show(listFirst("a,b,", ",", false, 5));
showErrorType(() => listFirst("a", ",", false, 0));
show(listFirst("a,;b", ",;"));

show(listLast("a,b,,"));
show(listLast("a,b,", ",", true));
show(listLast(""));
show(listLast(","));
show(listLast("a/b\c", "/\"));
show(listLast("a,b,,c", ",", false, 2));
show(listLast("a,b,,c", ",", true, 2));
show(listLast("a,b", ",", false, 0));
show(listLast("a,b", ""));

show(listRest("a,b,c"));
show(listRest(",,a,,b,,c,"));
show(listRest(",a,b", ",", true));
show(listRest("a"));
show(listRest("a,"));
show(listRest("a,b,c", ",", false, 2));
showErrorType(() => listRest("a,b", ",", false, 0));

show(listGetAt("a,,b", 2));
show(listGetAt("a,,b", 2, ",", true));
showErrorType(() => listGetAt("a,b", 3));
showErrorType(() => listGetAt("a,b", 0));
showErrorType(() => listGetAt("", 1));
showErrorType(() => listGetAt("", 1, ",", true));
show(listGetAt("a,", 2, ",", true));
show(listGetAt("a b;c", 3, " ;"));
show(listGetAt("abc", 1, ""));
show(listIndexExists("a,,b", 3));
show(listIndexExists("a,,b", 3, ",", true));
show(listIndexExists("a", 0));

show(listFind("a,,b", "b"));
show(listFind("a,,b", "b", ",", true));
show(listFind("a,b", "B"));
show(listFind("a, b", "b"));
show(listFind("a,,b", ""));
show(listFind("a,,b", "", ",", true));
show(listFind("", "", ",", true));
show(listFindNoCase("a,É", "é"));
show(listFindNoCase("1.0,1", 1));
show(listContains("ab,cd", "d"));
show(listContains("ab,cd", "D"));
show(listContains("ab", ""));
show(listContainsNoCase("ab,cd", "D"));
show(listContains("a:b::c", "c", "::", false, true));
show(listValueCount("a,A,a", "a"));
show(listValueCountNoCase("a,A,a", "a"));
show(listValueCount("a,,", "", ",", true));

show(listToArray("a,,b"));
show(listToArray("a,,b,", ",", true));
show(listToArray(""));
show(listToArray("", ",", true));
show(listToArray("abc", ""));
show(listToArray("abc", "", true));
show(listToArray("a::b:c", "::", false, true));
show(listToArray("::a::::b", "::", true, true));
show(listAvg("1,2,6"));
show(listAvg(""));
showErrorType(() => listAvg("a"));

show(listQualifiedToArray('a,"b,c",d'));
show(listQualifiedToArray('"a""b", "c" ,,d'));
show(listQualifiedToArray("'a;b';c", ";", "'"));
show(listQualifiedToArray('a,,"",b', ",", '"', false, true));
showError(() => listQualifiedToArray('a,"b"', ",", '"', true));
show(listQualifiedToArray('"a'));
show(listQualifiedToArray(""));
show(listQualifiedToArray(' a ,b"c,"",'));
showErrorType(() => listQualifiedToArray("a", ",;"));
showErrorType(() => listQualifiedToArray('"a"b,c'));
</cfscript>
