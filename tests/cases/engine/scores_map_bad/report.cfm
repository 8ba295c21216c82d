<cfscript>
	writeOutput(arrayToList(application.scores));
</cfscript>
