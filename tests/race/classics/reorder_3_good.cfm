<!--- Correct twin. The bug was: the checker can see one of two writes without the other, but only before any of the 2 setters has finished. Here the pair is written and read under a lock. --->
<cfscript>
request.a = 0;
request.b = 0;
names = [];
for (i = 1; i <= 2; i++) {
	arrayAppend(names, "setter#i#");
	thread name="setter#i#" {
		lock name="pair" timeout=60 {
			request.a = 1;
			request.b = -1;
		}
	}
}
arrayAppend(names, "checker");
thread name="checker" {
	lock name="pair" timeout=60 {
		if (!((request.a == 0 && request.b == 0) || (request.a == 1 && request.b == -1))) throw(message="half of the pair is set");
	}
}
thread action="join" name="#arrayToList(names)#" throwOnError=true;
writeOutput("ok");
</cfscript>
