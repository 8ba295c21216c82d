<!--- cfmini: --seed 1 ---><cfscript>
try {
    for (i = 1; i <= 20000; i++) thread name="t#i#" { sleep(60000); }
} catch (application e) {
    writeOutput(e.message);
}
</cfscript>
