<cfscript>
include "../show.cfm";

function holes() { var a = [1]; a[4] = 4; return a; }
function all() { return arguments; }
function people() { return queryNew("id,name", "integer,varchar", [[1, "Ann"], [2, "Bo"]]); }
show(holes().map((v, i) => i));
show(holes().map((v, i) => v ?: "hole"));
show(holes().filter((v, i) => true));
show(holes().reduce((sum, v, i) => sum & i, ""));
show([5].map(all));
show([1, 2].map((v) => {}));
show([a: 1].map(all));
show([5].reduce(all, 0));
show([a: 1].reduce(all, 0));
show([5].reduce(all));
show([].reduce(all));
show((() => { var a = [1, 2]; var n = 0; a.each((v) => { if (++n < 5) a.append(v); }); return [n, a]; })());
show((() => { var a = [1, 2, 3, 4]; var seen = []; a.each((v) => { seen.append(v ?: "gone"); a.deleteAt(1); }); return seen; })());
show([1].each(all));
show(arrayEach([1], all));
showError(() => [1, 2].filter((v) => "x"));
showError(() => [1, 2].filter((v) => {}));
show([[1, 2].some((v) => v > 1), [1, 2].every((v) => v > 1), [].some(all), [].every(all)]);
show([a: 1, b: 2].filter((k, v) => v > 1));
show([[a: 1].some((k, v) => v == 1), [a: 1].every((k, v) => k == "b")]);
show(people().map((row, i) => [id: i * 10, other: 1]));
show(people().map((row) => [x: row.name], queryNew("x")));
showError(() => people().map((row) => 1));
show(people().filter((row) => row.id == 2));
show(people().reduce((all, row, i, q) => all & row.name & i & q.name & q.currentRow, ""));
show([people().some((row) => row.id == 2), people().every((row) => row.id == 2)]);
show(collectionMap([1, 2], (v) => v * 2));
show(collectionMap(all(7, 8), (k, v) => k & v));
show(arrayMap(all(7, 8), (k, v) => k & v));
show(all(7, 8).map((k, v) => k & v));
show(collectionFilter([a: 1], (k) => true));
show(collectionReduce([1, 2], (a, v) => a + v, 0));
show([collectionSome([1], (v) => true), collectionEvery([a: 1], (v) => false)]);
showErrorType(() => collectionEach("a,b", all));
showErrorType(() => each(1, all));
showErrorType(() => arrayMap([a: 1], all));
</cfscript>
