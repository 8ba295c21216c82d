<!--- Correct twin. The bug was: the checker assumes that at least one of the two additions is still to come. Here it allows for both. --->
<cfscript>
request.data = 0;
thread name="checker" {
	lock name="data" timeout=60 {
		if (request.data > 3) throw(message="the total is too large");
	}
}
thread name="one" {
	lock name="data" timeout=60 { request.data += 1; }
}
thread name="two" {
	lock name="data" timeout=60 { request.data += 2; }
}
thread action="join" name="checker,one,two" throwOnError=true;
writeOutput("ok");
</cfscript>
