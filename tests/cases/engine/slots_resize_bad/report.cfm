<cfscript>
	writeOutput(arrayLen(application.slots));
</cfscript>
