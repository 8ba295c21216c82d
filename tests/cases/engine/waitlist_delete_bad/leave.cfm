<cfscript>
	arrayDelete(application.waiting, url.name);
</cfscript>
