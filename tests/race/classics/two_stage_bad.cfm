<!--- The reader can pass through both stages after a writer's first stage and before any writer's second. --->
<cfscript>
request.first = 0;
request.second = 0;
function writeStages() {
	lock name="first" timeout=60 { request.first = 1; }
	lock name="second" timeout=60 { request.second = request.first + 1; }
}
function readStages() {
	var one = 0;
	var two = 0;
	lock name="first" timeout=60 { one = request.first; }
	if (one == 0) return;
	lock name="second" timeout=60 { two = request.second; }
	if (two != one + 1) throw(message="the second stage is missing");
}
names = [];
for (i = 1; i <= 1; i++) {
	arrayAppend(names, "writer#i#");
	thread name="writer#i#" { writeStages(); }
}
arrayAppend(names, "reader");
thread name="reader" { readStages(); }
thread action="join" name="#arrayToList(names)#" throwOnError=true;
writeOutput("ok");
</cfscript>
