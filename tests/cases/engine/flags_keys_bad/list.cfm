<cfscript>
	writeOutput(structKeyList(application.flags));
</cfscript>
