<!--- race: ? --->
<!--- Whether the thread made it in time is for the status to say. --->
<cfscript>
thread name="slow" {
    sleep(5000);
    thread.answer = 42;
}
thread action="join" name="slow" timeout=100;
writeOutput(cfthread.slow.status == "COMPLETED" ? cfthread.slow.answer : "pending");
</cfscript>
