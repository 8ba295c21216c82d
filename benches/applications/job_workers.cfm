<cfscript>
queue = new JobQueue();
for (i = 1; i <= 20000; i++) queue.push({kind: listGetAt("resize,notify,order", i % 3 + 1), id: i});
for (t = 1; t <= 4; t++) thread name="worker#t#" {
	var done = 0;
	while (true) {
		var job = queue.take();
		if (isNull(job)) break;
		switch (job.kind) {
			case "resize": done += (640 * (job.id % 900 + 100)) \ 1024; break;
			case "notify": done += len(hash("user" & job.id)); break;
			default: queue.push({kind: "notify", id: job.id}); done++;
		}
	}
	thread.done = done;
}
thread action="join";
writeOutput(cfthread.worker1.done + cfthread.worker2.done + cfthread.worker3.done + cfthread.worker4.done);
</cfscript>
