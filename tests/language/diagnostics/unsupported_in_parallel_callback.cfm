<!--- cfmini: exit=2 ---><cfscript>
try {
    [1, 2].each(() => xmlNew(), true);
} catch (any e) {
    writeOutput("swallowed");
}
</cfscript>
