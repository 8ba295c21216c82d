<cfscript>
function typed(numeric a, string b, boolean c, date d, numeric[] e) { return "ok"; }
function needs(required a) {}
numeric function wrong() { return "x"; }
void function nothing() { return 1; }

for (attempt in [
    () => typed("1", 2, "yes", "2020-01-02", [1, "2"]),
    () => typed("x"),
    () => typed(1, []),
    () => typed(c = "maybe"),
    () => typed(d = "soon"),
    () => typed(e = [1, "a"]),
    () => needs(),
    () => wrong(),
    () => nothing(),
    () => unknown()
]) {
    try { writeOutput(attempt()); } catch (any e) { writeOutput(e.type & "|" & e.message); }
    writeOutput(chr(10));
}
</cfscript>
