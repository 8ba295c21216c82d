<!--- Correct twin. The bug was: the receiver takes its own loop count for the value sent, which is wrong once either side has missed a turn. Here the sender records what it sent. --->
<cfscript>
request.ring = { slots: [0, 0, 0, 0, 0], first: 1, next: 1, maySend: true, mayReceive: false, sent: 0 };
function insertElement(value) {
	var r = request.ring;
	r.slots[r.next] = value;
	r.next = r.next % 5 + 1;
}
function removeElement() {
	var r = request.ring;
	var value = r.slots[r.first];
	r.first = r.first % 5 + 1;
	return value;
}
function sendAll() {
	for (var i = 1; i <= 7; i++) {
		lock name="ring" timeout=60 {
			if (request.ring.maySend) {
				insertElement(i);
				request.ring.sent = i;
				request.ring.maySend = false;
				request.ring.mayReceive = true;
			}
		}
	}
}
function receiveAll() {
	for (var i = 1; i <= 7; i++) {
		lock name="ring" timeout=60 {
			if (request.ring.mayReceive) {
				if (removeElement() != request.ring.sent) throw(message="the wrong element arrived");
				request.ring.mayReceive = false;
				request.ring.maySend = true;
			}
		}
	}
}
thread name="sender" { sendAll(); }
thread name="receiver" { receiveAll(); }
thread action="join" name="sender,receiver" throwOnError=true;
writeOutput("ok");
</cfscript>
