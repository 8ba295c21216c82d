<cfscript>
application.jobs = [];
for (i = 1; i <= 30000; i++) arrayAppend(application.jobs, { size: i mod 10 });
for (t = 1; t <= 4; t++) {
    thread name="w" & t {
        done = 0;
        while (true) {
            lock name="jobs" type="exclusive" timeout="30" {
                if (arrayIsEmpty(application.jobs)) break;
                job = application.jobs[1];
                arrayDeleteAt(application.jobs, 1);
            }
            done += job.size;
        }
        thread.done = done;
    }
}
thread action="join";
writeOutput(w1.done + w2.done + w3.done + w4.done);
</cfscript>
