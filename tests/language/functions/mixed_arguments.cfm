<cfscript>
function f(a, b, c) { return "called"; }
function attempt(call) {
	try {
		writeOutput(call() & chr(10));
	} catch (any e) {
		writeOutput("#e.type#: #reMatch('^[^,]+|position \d', e.message).toList('; ')#" & chr(10));
	}
}
attempt(() => f(1, c = 3));
attempt(() => f(c = 3, 1));
attempt(() => f(2, argumentCollection = { b: 1 }));
attempt(() => "a".listAppend("b", includeEmptyFields = true));
attempt(() => f(a = 1, c = 3));
attempt(() => false ? f(1, c = 3) : "not reached");
</cfscript>
