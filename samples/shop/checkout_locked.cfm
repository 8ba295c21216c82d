<cfscript>
	lock name="stock" type="exclusive" timeout="10" {
		sold = application.warehouse.sell();
	}
	include "receipt.cfm";
</cfscript>
