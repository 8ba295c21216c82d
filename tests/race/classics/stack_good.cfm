<!--- Correct twin. The bug was: the popper trusts a flag that says something was once pushed, so it underflows if it overtakes the pusher. Here it tests the height. --->
<cfscript>
request.stack = { slots: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0], top: 0, used: false };
function pushValue(value) {
	if (request.stack.top == 10) throw(message="stack overflow");
	request.stack.top++;
	request.stack.slots[request.stack.top] = value;
}
function popValue() {
	if (request.stack.top == 0) throw(message="stack underflow");
	request.stack.top--;
	return request.stack.slots[request.stack.top + 1];
}
function pushAll() {
	for (var i = 1; i <= 10; i++) {
		lock name="stack" timeout=60 {
			pushValue(i);
			request.stack.used = true;
		}
	}
}
function popAll() {
	for (var i = 1; i <= 10; i++) {
		lock name="stack" timeout=60 {
			if (request.stack.top > 0) popValue();
		}
	}
}
thread name="pusher" { pushAll(); }
thread name="popper" { popAll(); }
thread action="join" name="pusher,popper" throwOnError=true;
writeOutput("ok");
</cfscript>
