<!--- Two threads take the same two locks in opposite orders. --->
<cfscript>
request.counter = 1;
thread name="up" {
	lock name="a" timeout=60 {
		lock name="b" timeout=60 { request.counter++; }
	}
}
thread name="down" {
	lock name="b" timeout=60 {
		lock name="a" timeout=60 { request.counter--; }
	}
}
thread action="join" name="up,down" throwOnError=true;
writeOutput("ok");
</cfscript>
