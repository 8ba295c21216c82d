<!--- cfmini: --seed 1 ---><cfinclude template="../show.cfm"><cfscript>
// Inside a thread, it waits for every thread but itself and its ancestors.
thread name="slow" { sleep(300); request.slow = "done"; }
thread name="sibling" { thread action="join"; thread.saw = request.slow ?: "not yet"; }
threadJoin("sibling");
show(cfthread.sibling.saw);

thread name="uncle" { sleep(300); request.uncle = "done"; }
thread name="parent" {
    thread name="child" { threadJoin(); request.saw = request.uncle ?: "not yet"; }
    threadJoin("child");
}
threadJoin("parent");
show(request.saw);

// A future has threads of its own.
thread name="late" { sleep(1000); request.late = "done"; }
show(runAsync(() => { threadJoin(); return request.late ?: "not yet"; }).get());
threadJoin();
</cfscript>
