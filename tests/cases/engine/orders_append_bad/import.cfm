<cfscript>
	queryAppend(application.orders, queryNew("item", "varchar", [[url.item]]));
</cfscript>
