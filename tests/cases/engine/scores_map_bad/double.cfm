<cfscript>
	writeOutput(arrayToList(arrayMap(application.scores, (score) => score * 2)));
</cfscript>
