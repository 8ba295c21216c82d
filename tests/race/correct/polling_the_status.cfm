<!--- race: ? --->
<!--- The page waits for the thread without joining it. --->
<cfscript>
thread name="worker" {
    sleep(100);
    thread.answer = 42;
}
while (cfthread.worker.status != "COMPLETED") sleep(10);
writeOutput(cfthread.worker.answer);
</cfscript>
