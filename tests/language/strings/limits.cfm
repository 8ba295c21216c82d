<cfscript>
// Each of these is refused with an error that can be caught.
include "../show.cfm";

showError(() => repeatString("ab", 1e12));
showError(() => lJustify("a", 1e12));
showError(() => replace(repeatString("a", 1000), "a", repeatString("b", 1e6), "all"));
showError(() => reReplace(repeatString("a", 1000), "a", repeatString("b", 1e6), "all"));
showError(() => reFind("(a|a)*(?=b)\1", repeatString("a", 60)));
showError(() => reFind(repeatString("a", 1e6), "a"));
showErrorType(() => reFind(repeatString("(", 10000) & repeatString(")", 10000), "a"));
showError(() => deserializeJSON(repeatString("[", 100000)));

deep = [];
for (i = 1; i <= 2000; i++) deep = [deep];
showError(() => serializeJSON(deep));
showError(() => serialize(deep));

// These are within the limits.
show(reFind("((a{1000}){1000}){1000}", "a"));
show(reFind("(a+)+b", repeatString("a", 10000)));
show(len(serializeJSON(deserializeJSON(repeatString("[", 900) & repeatString("]", 900)))));
</cfscript>
