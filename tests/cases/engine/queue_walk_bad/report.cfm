<cfscript>
	writeOutput(arrayToList(application.queue));
</cfscript>
