<!--- race: ? --->
<!--- If an update is lost, the page waits for ever. --->
<cfscript>
done = 0;
for (name in ["a", "b"]) {
    thread name=name { variables.done++; } // lost-update
}
while (done < 2) sleep(2000);
writeOutput("finished");
</cfscript>
