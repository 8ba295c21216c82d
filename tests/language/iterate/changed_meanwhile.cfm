<cfscript>
include "../show.cfm";

function filled(target) { target["a"] = 1; target["b"] = 2; target["c"] = 3; return target; }
function deleteWhileWalking(keys) { structEach(keys, (key) => { structDelete(keys, "b"); }); }

// Which structs are ordered.
showError(() => deleteWhileWalking([a: 1, b: 2, c: 3]));
for (kind in ["ordered", "linked", "normal", "soft", "synchronized", "casesensitive", "ordered-casesensitive"]) {
    showErrorType(() => deleteWhileWalking(filled(structNew(kind))));
}
for (made in [
    {}, [:], deserializeJSON("{}"), duplicate([:]), duplicate([[:]])[1], duplicate([:], false), structCopy([:]), structCopy({}),
    [:].map((key) => 1), [:].filter((key) => true), {}.filter((key) => true), structToSorted({}), arrayToStruct([]),
    queryToStruct(queryNew("x"), "x"), queryGetRow(queryNew("x", "", [[1]]), 1), url, form
]) {
    showErrorType(() => deleteWhileWalking(filled(made)));
}
for (row in queryNew("a,b,c", "", [[1, 2, 3]])) showErrorType(() => deleteWhileWalking(row));
function given(a, b, c) { deleteWhileWalking(arguments); }
showErrorType(() => given(1, 2, 3));

// Which walks mind, and which changes.
for (walk in [(s, f) => s.map(f), (s, f) => s.filter(f), (s, f) => s.every(f)]) {
    keys = filled([:]);
    showErrorType(() => walk(keys, (key) => { keys["d"] = 4; return true; }));
}
showErrorType(() => { var s = filled([:]); s.reduce((sum) => { s.clear(); return 0; }, 0); });
showErrorType(() => { var s = filled([:]); s.each((key) => { s.delete("b"); s["b"] = 2; }); });
showErrorType(() => { var s = filled([:]); s.each((key) => { s["b"] = 0; s.delete("absent"); }); });
showErrorType(() => { var s = filled([:]); s.each((key) => { if (key == "c") s.clear(); }); });
showErrorType(() => { var s = filled([:]); for (var key in s) s.delete("b"); });
showErrorType(() => { var s = filled([:]); loop collection=s item="local.key" { s.delete("b"); } });
showErrorType(() => { var s = filled([:]); loop struct=s key="local.key" value="local.value" { s.delete("b"); } });
showErrorType(() => { var s = filled([:]); loop struct=s key="local.key" value="local.value" { s.delete("b"); break; } });
showErrorType(() => { var a = [1, 2, 3]; a.each((element) => { a.append(0); }); });
showErrorType(() => { var a = [3, 2, 1]; a.sort((x, y) => { if (a.len() < 4) a.append(9); return x - y; }); });

// A struct gives back what it stores.
keys = {a: 1};
show([keys.putIfAbsent("a", 2), keys.putIfAbsent("b", 3), keys.replace("a", 4), isNull(keys.replace("c", 5))]);
</cfscript>
