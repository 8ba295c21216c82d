<cfscript>
firsts = ["josé", "françois", "søren", "renée", "jürgen", "mary"]; lasts = ["muñoz", "lefèvre", "ångström", "müller", "o'brien"];
function proper(name) { return listToArray(name, " ").map((w) => uCase(left(w, 1)) & lCase(mid(w, 2, len(w)))).toList(" "); }
function pairs(required string text) {
	var found = {};
	for (var i = 1; i < len(text); i++) found[lCase(mid(text, i, 2))] = true;
	return found;
}
function likeness(a, b) { var x = pairs(a); var y = pairs(b); var n = 0; for (var k in x) if (structKeyExists(y, k)) n++; return (200 * n) \ (structCount(x) + structCount(y)); }
total = 0;
for (i = 1; i <= 14000; i++) {
	one = proper(firsts[i % 6 + 1] & " " & lasts[i % 5 + 1]);
	two = uCase(firsts[i \ 7 % 6 + 1] & " " & lasts[i \ 3 % 5 + 1]);
	total += likeness(one, two) + (compareNoCase(one, two) == 0 ? 1000 : 0) + find("é", reverse(one));
}
writeOutput(total);
</cfscript>
