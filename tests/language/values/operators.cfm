<cfscript>
function show(values) { writeOutput(serializeJSON(values) & chr(10)); }
show([7.9 \ 2.9, -7 \ 2, 5 % 3.5, 10 ^ -2, -2 ^ 2, " 1 " + 1, "yes" + 1, "1e3" + 1, "v" & 1.0 & 1.50]);
show(["" == 0, "abc" > 1, "true" == "yes", 2 == true, " 1" == "1", "007" == "7", "é" == "É"]);
same = {};
show([1 === "1", 1 === 1.0, "a" === "A", same === same, same !== {}]);
show([1 && 2, 0 || "yes", true xor true, true eqv false, false imp false, not " true "]);
show(["abc" contains "B", "abc" does not contain "d", 1 gte 1, 1 is not 2]);
show([missing ?: "fallback", same.a.b ?: 2, isNull(same?.a?.b), noSuchFunction() ?: 3]);
n = 5; n += 2; n -= 1; n *= 3; n /= 2; n %= 5; text = "a"; text &= n;
show([n++, ++n, n--, --n, text]);
</cfscript>
