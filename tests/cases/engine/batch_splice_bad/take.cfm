<cfscript>
	writeOutput(arrayToList(arraySplice(application.jobs, 1, 2)));
</cfscript>
