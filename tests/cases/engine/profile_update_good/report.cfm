<cfscript>
	writeOutput(structCount(application.profiles));
</cfscript>
