<!--- race: ? --->
<!--- A sleep does not wait for the thread. --->
<cfscript>
result = "missing";
thread name="worker" { variables.result = "ready"; }
sleep(5000);
writeOutput(result); // racing-read
</cfscript>
