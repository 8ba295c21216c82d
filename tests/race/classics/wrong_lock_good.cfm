<!--- Correct twin. The bug was: seven threads add to the value under a different lock from the thread that checks its own addition. Here all use one lock. --->
<cfscript>
request.value = 0;
function addAndCheck() {
	lock name="data" timeout=60 {
		var before = request.value;
		request.value++;
		if (request.value != before + 1) throw(message="the value changed under the lock");
	}
}
names = ["checker"];
thread name="checker" { addAndCheck(); }
for (i = 1; i <= 7; i++) {
	arrayAppend(names, "adder#i#");
	thread name="adder#i#" {
		lock name="data" timeout=60 { request.value++; }
	}
}
thread action="join" name="#arrayToList(names)#" throwOnError=true;
writeOutput("ok");
</cfscript>
