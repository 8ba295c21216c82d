<!--- Producer and consumer index the record of stored values by their loop counts, which drift when a turn is missed. --->
<cfscript>
request.q = { items: [], head: 1, tail: 1, mayPut: true, mayTake: false };
request.stored = [];
for (n = 1; n <= 21; n++) {
	arrayAppend(request.q.items, 0);
	arrayAppend(request.stored, 0);
}
function enqueue(value) {
	request.q.items[request.q.tail] = value;
	request.q.tail++;
}
function dequeue() {
	var value = request.q.items[request.q.head];
	request.q.head++;
	return value;
}
function produce() {
	var value = 1;
	lock name="queue" timeout=60 {
		enqueue(value);
		request.stored[1] = value;
	}
	for (var i = 2; i <= 20; i++) {
		lock name="queue" timeout=60 {
			if (request.q.mayPut) {
				value++;
				enqueue(value);
				request.stored[i] = value;
				request.q.mayPut = false;
				request.q.mayTake = true;
			}
		}
	}
}
function consume() {
	for (var i = 1; i <= 20; i++) {
		lock name="queue" timeout=60 {
			if (request.q.mayTake) {
				if (dequeue() != request.stored[i]) throw(message="the queue gave the wrong value");
				request.q.mayTake = false;
				request.q.mayPut = true;
			}
		}
	}
}
thread name="producer" { produce(); }
thread name="consumer" { consume(); }
thread action="join" name="producer,consumer" throwOnError=true;
writeOutput("ok");
</cfscript>
