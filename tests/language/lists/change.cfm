<cfscript>
include "../show.cfm";

show(listAppend("a", "b"));
show(listAppend("", "b"));
show(listAppend("a", ""));
show(listAppend("a", "b", ";:"));
show(listAppend("a", "b", ""));
show(listAppend("a,,", ",b", ",", false));
show(listAppend("a", "", ",", false));
show(listAppend(",", "b", ",", false));
show("a".listAppend(1));
show(listPrepend("a", "b"));
show(listPrepend("", "b"));
show(listPrepend("a", "b", ""));
show(listPrepend("a,,b", "c,", ",", false));

show(listSetAt("a,,b", 2, "x"));
show(listSetAt("a,,b", 2, "x", ",", true));
show(listSetAt("a;b,c", 2, "x", ",;"));
showError(() => listSetAt("a", 2, "x"));
showErrorType(() => listSetAt("a,,b", 3, "x"));
showError(() => listSetAt("a", 0, "x"));
showError(() => listSetAt("", 1, "x"));

show(listInsertAt("a,b", 2, "x"));
show(listInsertAt(",a,,b,", 2, "x"));
show(listInsertAt("a,,b", 2, "x", ",", true));
show(listInsertAt("a;b", 1, "x", ":;"));
showError(() => listInsertAt("a,b", 3, "x"));
show(listInsertAt("", 1, "x"));
showError(() => listInsertAt("a", 0, "x"));
showErrorType(() => listInsertAt("a", 1, "x", ""));

show(listDeleteAt("a,b,c", 1));
show(listDeleteAt("a,b,c", 2));
show(listDeleteAt("a,b,c", 3));
show(listDeleteAt(",a,,b,,c,", 2));
show(listDeleteAt("a,,b,,", 2));
show(listDeleteAt("a,,b", 1, ",", true));
show(listDeleteAt("a,,b", 3, ",", true));
showErrorType(() => listDeleteAt("a,b", 3));
showErrorType(() => listDeleteAt("a", 0));
show(listDeleteAt("a", 1));
show(listDeleteAt("", 1));
show(listDeleteAt("a,", 2));

show(listChangeDelims("a,,b", "; "));
show(listChangeDelims("a,,b", ";", ",", true));
show(listChangeDelims("a::b:c", "-", "::", false, true));
show(listChangeDelims("abc", "-", ""));
show(listCompact(",,a,,b,"));
show(listCompact("::a:::", "::", true));
show(listTrim(";a;", ";"));
show(listItemTrim(" a , ,,b "));
show(listItemTrim(" a ,,b", ",", true));

show(listQualify("a,,1", "'"));
show(listQualify("a,1", "'", ",", "char"));
show(listQualify("a,,b", "'", ",", "all", true));
show(listQualify("", "'"));
show(listQualify(",", "'"));
show(listQualify("a;b,c", "'", ",;"));

show(listRemoveDuplicates("a,b,A,a,,b"));
show(listRemoveDuplicates("a;A;b", ";", true));
show(listGetDuplicates("a,b,a,A,b,a"));
show(listGetDuplicates("a,A", ",", true));
show(listGetDuplicates("a,,,a", ",", false, true));

show(listSort("b,A,a,C"));
show(listSort("b,A,a,C", "text"));
show(listSort("b,A,a,C", "textnocase", "desc"));
show(listSort("10,9,1.5", "numeric"));
show(listSort("10;9", "numeric", "desc", ";"));
show(listSort("b,,a", "text", "asc", ",", true));
showErrorType(() => listSort("a,1", "numeric"));
showError(() => listSort("a", "other"));
showError(() => listSort("a", "text", "up"));
show(listSort("", "text"));
</cfscript>
