<!--- cfmini: exit=2 ---><cfscript>
try {
    cfwddx(action = "cfml2wddx");
} catch (any e) {
    writeOutput("swallowed");
}
</cfscript>
