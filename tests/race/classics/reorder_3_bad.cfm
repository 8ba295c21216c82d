<!--- The checker can see one of two writes without the other, but only before any of the 2 setters has finished. --->
<cfscript>
request.a = 0;
request.b = 0;
names = [];
for (i = 1; i <= 2; i++) {
	arrayAppend(names, "setter#i#");
	thread name="setter#i#" {
		request.a = 1;
		request.b = -1;
	}
}
arrayAppend(names, "checker");
thread name="checker" {
	if (!((request.a == 0 && request.b == 0) || (request.a == 1 && request.b == -1))) throw(message="half of the pair is set");
}
thread action="join" name="#arrayToList(names)#" throwOnError=true;
writeOutput("ok");
</cfscript>
