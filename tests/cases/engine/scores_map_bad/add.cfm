<cfscript>
	arrayAppend(application.scores, 3);
</cfscript>
