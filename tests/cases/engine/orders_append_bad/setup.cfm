<cfscript>
	application.orders = queryNew("item");
</cfscript>
