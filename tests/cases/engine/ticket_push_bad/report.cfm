<cfscript>
	writeOutput(structCount(application.holders));
</cfscript>
