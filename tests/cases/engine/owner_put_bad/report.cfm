<cfscript>
	writeOutput(structCount(application.wins));
</cfscript>
