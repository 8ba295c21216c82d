<cfscript>
	arrayShift(application.queue);
</cfscript>
