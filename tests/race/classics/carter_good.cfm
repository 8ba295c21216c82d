<!--- Correct twin. The bug was: one class waits for the resource while it holds the counter lock, which the other class needs before it gives the resource up. Here the resource is given up first. --->
<cfscript>
request.active = { a: 0, b: 0 };
request.operations = 0;
function operate(kind) {
	lock name="counters" timeout=60 {
		request.active[kind]++;
		if (request.active[kind] == 1) {
			lock name="resource" timeout=60 { request.admitted = kind; }
		}
	}
	lock name="resource" timeout=60 {
		request.operations++;
	}
	lock name="counters" timeout=60 { request.active[kind]--; }
}
thread name="classA" { operate("a"); }
thread name="classB" { operate("b"); }
thread name="idle1" { thread.done = true; }
thread name="idle2" { thread.done = true; }
thread action="join" name="classA,classB,idle1,idle2" throwOnError=true;
writeOutput("ok");
</cfscript>
