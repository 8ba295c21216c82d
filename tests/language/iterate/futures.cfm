<!--- cfmini: --seed 1 ---><cfscript>
include "../show.cfm";

function all() { return arguments; }
show(runAsync(() => 1).get());
show(runAsync(() => 1).then((v) => v + 1).then((v) => v * 3).get());
show(runAsync(() => {}).get());
showError(() => runAsync(() => { throw(type = "Own", message = "m"); }).get());
show(runAsync(() => { throw(type = "Own", message = "m"); }).error((e) => e.message & e.type).get());
showError(() => runAsync(() => { throw(type = "Own", message = "m"); }).then((v) => 1).error((e) => e.message).get());
showError(() => runAsync(() => { throw(type = "Own", message = "m"); }).then((v) => 1).get());
show(runAsync(() => 1).error((e) => 2).get());
show(runAsync(() => sleep(30)).get(1));
showError(() => runAsync(() => { sleep(100); return 1; }, 10).get());
show((() => { var f = runAsync(() => sleep(300)); return [f.isDone(), f.cancel(), f.isCancelled(), f.isDone()]; })());
showError(() => { var f = runAsync(() => sleep(300)); f.cancel(); return f.get(); });
show((() => { var f = runAsync(() => 1); f.get(); return [f.isDone(), f.cancel(), f.isCancelled()]; })());
show((() => { var f = runAsync(() => sleep(100)); var t = getTickCount(); f.then(all); return getTickCount() - t > 50; })());
show(runAsync(() => { writeOutput("inside"); return 1; }).get());
show(runAsync(all).get());
showErrorType(() => runAsync(1));
showError(() => runAsync(() => sleep(300)).get(createTimespan(0, 0, 0, 0, 10)));
</cfscript>
