<!--- A thief moves the head only after testing the tail, so the owner's lock-free pop can take the same last task. --->
<cfscript>
request.deque = { slots: [0, 0, 0, 0, 0, 0, 0, 0], head: 1, tail: 1 };
request.ran = { owner: [], thief: [] };
function pushTask(task) {
	var d = request.deque;
	var t = d.tail;
	d.slots[t] = task;
	d.tail = t + 1;
}
function popTask() {
	var d = request.deque;
	var t = d.tail - 1;
	d.tail = t;
	if (d.head <= t) return d.slots[t];
	d.tail = t + 1;
	lock name="deque" timeout=60 {
		d.tail = t;
		if (d.head <= t) return d.slots[t];
		d.tail = t + 1;
	}
	return 0;
}
function stealTask() {
	var d = request.deque;
	lock name="deque" timeout=60 {
		var h = d.head;
		if (h < d.tail) {
			d.head = h + 1;
			return d.slots[h];
		}
	}
	return 0;
}
function runTask(who, task) {
	if (task > 0) arrayAppend(request.ran[who], task);
}
function own() {
	for (var i = 1; i <= 2; i++) {
		pushTask(2 * i - 1);
		pushTask(2 * i);
		runTask("owner", popTask());
	}
	for (var j = 1; j <= 2; j++) runTask("owner", popTask());
}
function thieve() {
	for (var i = 1; i <= 2; i++) runTask("thief", stealTask());
}
thread name="owner" { own(); }
thread name="thief" { thieve(); }
thread action="join" name="owner,thief" throwOnError=true;
runs = [0, 0, 0, 0];
for (task in request.ran.owner) runs[task]++;
for (task in request.ran.thief) runs[task]++;
for (count in runs) {
	if (count != 1) throw(message="a task did not run exactly once");
}
writeOutput("ok");
</cfscript>
