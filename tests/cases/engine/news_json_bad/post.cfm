<cfscript>
	arrayAppend(application.news, "c");
</cfscript>
