<cfinclude template="../show.cfm"><cfscript>
try {
    try { throw(message = "first"); } catch (any e) { e.message = "changed"; e.order = 7; rethrow; }
} catch (any outer) {
    show([outer.message, outer.order]);
}
try {
    try { throw(type = "stock", errorCode = "E1"); } catch (any e) { e.order = 8; throw(e); }
} catch (stock outer) {
    show([outer.errorCode, outer.order]);
}
</cfscript>
