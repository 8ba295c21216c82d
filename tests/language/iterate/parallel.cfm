<cfscript>
include "../show.cfm";

function all() { return arguments; }
function people() { return queryNew("id,name", "integer,varchar", [[1, "Ann"], [2, "Bo"]]); }
show([1, 2, 3].map((v) => v * 2, true, 2));
show([1, 2, 3].filter((v) => v != 2, true));
show([a: 1, b: 2].map((k, v) => v * 2, true));
show([[1, 2].some((v) => v == 2, true), [1, 2].every((v) => v == 2, true)]);
show([3, 2, 1].each((v) => { sleep(v * 10); writeOutput(v); }, true));
showError(() => [1, 2, 3].each((v) => { writeOutput(v); if (v > 1) throw(type = "Own", message = v); }, true));
show((() => { var seen = []; try { [1, 2, 3].each((v) => { seen.append(v); throw "x"; }, true, 2); } catch (any e) { sleep(50); } return seen.len(); })());
show([{}.every(all), queryNew("a").every(all), [].every(all, true), [].map(all, true)]);
show(people().filter((row) => row.id == 2, true));
show(arrayMap(array = [1], callback = (v) => v + 1, parallel = true, maxThreads = 0));
show([[1, 2], [3]].map((inner) => inner.map((v) => v * 2, true), true));
</cfscript>
