<!--- race: ? --->
<!--- Nobody starves into a timeout, since locks are handed over in order. --->
<cfscript>
total = 0;
for (name in ["a", "b", "c"]) {
    thread name=name {
        for (i = 1; i <= 4; i++) {
            lock name="slow" timeout=3 {
                sleep(1000);
                variables.total++;
            }
        }
    }
}
thread action="join";
writeOutput(total);
</cfscript>
