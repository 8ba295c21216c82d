<!--- cfmini: exit=2 ---><cfscript>
try {
    thread name="t" { try { xmlNew(); } catch (any e) {} }
    thread action="join";
} catch (any e) {
    writeOutput("swallowed");
}
</cfscript>
