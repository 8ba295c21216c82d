<!--- race: ? --->
<!--- The page waits for a flag. --->
<cfscript>
ready = false;
thread name="worker" {
    sleep(500);
    variables.answer = 42;
    variables.ready = true;
}
while (!ready) sleep(20);
writeOutput(answer);
</cfscript>
