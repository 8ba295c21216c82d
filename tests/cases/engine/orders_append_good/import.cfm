<cfscript>
	lock name="orders" type="exclusive" timeout="5" {
		queryAppend(application.orders, queryNew("item", "varchar", [[url.item]]));
	}
</cfscript>
