<!--- cfmini: exit=2 ---><cfscript>
try {
    createObject("java", "java.util.BitSet");
} catch (any e) {
    writeOutput("swallowed");
}
</cfscript>
