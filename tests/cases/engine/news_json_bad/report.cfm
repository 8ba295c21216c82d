<cfscript>
	writeOutput(arrayToList(application.news));
</cfscript>
