<cfscript>
	application.holders[arrayPush(application.tickets, "open")] = true;
</cfscript>
