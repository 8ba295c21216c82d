<cfscript>
	writeOutput(arrayLen(application.jobs));
</cfscript>
