<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
x = "page";
function shadows(a) { var before = a; var a = 5; return [before, a, arguments.a]; }
function assignsArgument(a) { a = 3; return [arguments.a, structCount(local)]; }
function declaresLate() { var seen = []; for (var i = 1; i <= 2; i++) { seen.append(x); var x = "local"; } return seen; }
function leaks() { leaked = 1; }
function modern(a) localmode="modern" { a = 2; kept = 1; return [local.a, arguments.a, local.kept]; }
function byName() { var n = 1; local["m"] = 2; n++; return [n + m, isDefined("n"), evaluate("n * 2")]; }
function nullFallsThrough(x) { return x; }
function oldStyle() { var first = 1; var local = {}; local.second = 2; return first + second; }

show(shadows(1));
show(assignsArgument(1));
show(declaresLate());
leaks();
show(variables.leaked);
show(modern(1));
show(isDefined("kept"));
show(byName());
show(nullFallsThrough());
show(oldStyle());
</cfscript>
