<cfscript>
	application.tickets = [];
	application.holders = {};
</cfscript>
