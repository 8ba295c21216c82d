<cfinclude template="../show.cfm"><cfscript>
function brief(places) {
    return places.map((it) => getFileFromPath(it.template) & ":" & (it.line ?: it.lineNumber));
}
function including() {
    include "_traced.cfm";
    return places;
}
found = including();
show(brief(found));
show([found[2].function, found[3].function, found[4].function, found[5].function]);

function window() { return callStackGet("string", 1, 1); }
function around() { return window(); }
show(getFileFromPath(around()));

function catcher() {
    try { throw("deep"); } catch (any e) { return e.tagContext; }
}
function outer() { return catcher(); }
show(brief(outer()));
</cfscript>
