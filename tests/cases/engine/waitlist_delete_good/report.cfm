<cfscript>
	writeOutput(arrayToList(application.waiting));
</cfscript>
