<!--- Correct twin. The bug was: two threads take the same two locks in opposite orders. Here they agree on the order. --->
<cfscript>
request.counter = 1;
thread name="up" {
	lock name="a" timeout=60 {
		lock name="b" timeout=60 { request.counter++; }
	}
}
thread name="down" {
	lock name="a" timeout=60 {
		lock name="b" timeout=60 { request.counter--; }
	}
}
thread action="join" name="up,down" throwOnError=true;
writeOutput("ok");
</cfscript>
