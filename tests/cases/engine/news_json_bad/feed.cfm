<cfscript>
	writeOutput(serializeJSON(application.news));
</cfscript>
