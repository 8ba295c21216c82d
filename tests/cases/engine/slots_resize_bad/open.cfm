<cfscript>
	arrayResize(application.slots, 3);
</cfscript>
