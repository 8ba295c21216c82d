<!--- The stopping flag is tested before the pending count is raised, so the driver can stop in between and then be used. --->
<cfscript>
request.dev = { pending: 1, stopping: false, idle: false, stopped: false };
function beginIo() {
	if (request.dev.stopping) return false;
	lock name="device" timeout=60 {
		request.dev.pending++;
	}
	return true;
}
function endIo() {
	var left = 0;
	lock name="device" timeout=60 {
		request.dev.pending--;
		left = request.dev.pending;
	}
	if (left == 0) request.dev.idle = true;
}
thread name="add" {
	if (beginIo()) {
		if (request.dev.stopped) throw(message="a stopped driver was used");
		endIo();
	}
}
thread name="stop" {
	request.dev.stopping = true;
	endIo();
	if (request.dev.idle) request.dev.stopped = true;
}
thread action="join" name="add,stop" throwOnError=true;
writeOutput("ok");
</cfscript>
