<cfscript>
	application.slots = [];
</cfscript>
