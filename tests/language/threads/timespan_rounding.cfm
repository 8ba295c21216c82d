<!--- cfmini: --seed 1 ---><cfscript>
thread name="holder" { lock name="x" timeout=1 { sleep(20000); } }
sleep(10);
try {
	lock name="x" timeout=createTimeSpan(0, 0, 0, 11) {}
} catch (lock e) {
	writeOutput(e.message);
}
</cfscript>
