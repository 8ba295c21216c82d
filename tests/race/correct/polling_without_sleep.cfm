<!--- race: ? --->
<!--- The page spins on a flag. --->
<cfscript>
ready = false;
thread name="worker" {
    sleep(500);
    variables.answer = 42;
    variables.ready = true;
}
while (!ready) {}
writeOutput(answer);
</cfscript>
