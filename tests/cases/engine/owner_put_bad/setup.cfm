<cfscript>
	application.owners = {};
	application.wins = {};
</cfscript>
