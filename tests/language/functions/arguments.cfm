<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
function pair(a, b) { return arguments; }
function defaults(a = 1, b = a + 1) { return [a, b]; }
function forward() { return pair(argumentCollection = arguments); }
function byPosition(a) { arguments[1] = 9; return [a, arguments[2], arrayLen(arguments)]; }
function absent(a) { return [isNull(a), isNull(arguments.a), structKeyExists(arguments, "a")]; }

show(pair(1));
show(pair(1, 2, 3));
show(pair(b = 1, z = 2));
show(pair(argumentCollection = { b: 1 }));
show(pair(argumentCollection = [1, 2, 3]));
show(pair(argumentCollection = { "1": 5, "2": 6 }));
show(pair(argumentCollection = { a: 1 }, a = 2));
show(forward(7, 8));
show(forward(b = 8));
show(defaults());
show(defaults(5));
show(defaults(b = 0));
show(byPosition(1, 2));
show(absent());
</cfscript>
