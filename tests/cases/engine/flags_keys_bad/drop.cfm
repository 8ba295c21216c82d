<cfscript>
	structDelete(application.flags, "chat");
</cfscript>
