<cfscript>
function again() { try { again(); } finally { again(); } }
thread name="t" { try { request.started = true; again(); } finally { thread.ending = "cleaned up"; } }
while (t.elapsedTime < 100 || isNull(request.started)) sleep(10);
thread action="terminate" name="t";
writeOutput(t.status & ", " & t.ending);
</cfscript>
