<!--- cfmini: exit=2 ---><cfscript>
try {
    runAsync(() => xmlNew()).error(() => "handled").get();
} catch (any e) {
    writeOutput("swallowed");
}
</cfscript>
