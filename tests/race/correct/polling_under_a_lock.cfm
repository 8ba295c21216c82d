<!--- race: ? --->
<!--- Two threads hand a lock back and forth while they wait for a third. --->
<cfscript>
ready = false;
for (name in ["a", "b"]) {
    thread name=name {
        do {
            lock name="flag" timeout=5 { seen = variables.ready; }
        } while (!seen);
    }
}
sleep(2000);
lock name="flag" timeout=5 { ready = true; }
thread action="join";
writeOutput("finished");
</cfscript>
