<!--- race: ? --->
<!--- Who gets which job depends on arrival alone. --->
<cfscript>
jobs = [1, 2, 3, 4];
for (name in ["a", "b"]) {
    thread name=name {
        thread.done = "";
        while (true) {
            lock name="jobs" timeout=5 {
                if (!arrayLen(jobs)) break;
                job = jobs[1];
                arrayDeleteAt(jobs, 1);
            }
            thread.done &= job;
        }
    }
}
thread action="join";
writeOutput("#cfthread.a.done# and #cfthread.b.done#");
</cfscript>
