<cfinclude template="../show.cfm"><cfscript>
function caughtBy(action) {
    var types = [];
    try { action(); } catch (java.lang.Throwable e) { types.append("Throwable"); } catch (any e) {}
    try { action(); } catch (java.lang.Exception e) { types.append("Exception"); } catch (any e) {}
    try { action(); } catch (java.lang.RuntimeException e) { types.append("Runtime"); } catch (any e) {}
    try { action(); } catch (java.lang.IndexOutOfBoundsException e) { types.append("Index"); } catch (any e) {}
    try { action(); } catch (java.lang e) { types.append("package"); } catch (any e) {}
    return types;
}
zero = 0;
show(caughtBy(function() { return 1 / zero; }));
show(caughtBy(function() { return "a".substring(5); }));
show(caughtBy(function() { return missing; }));
show(caughtBy(function() { throw(type="stock.empty"); }));
</cfscript>
