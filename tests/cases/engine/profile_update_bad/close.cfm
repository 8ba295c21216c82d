<cfscript>
	structDelete(application.profiles, "ada");
</cfscript>
