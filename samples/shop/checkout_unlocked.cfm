<cfscript>
	// Two requests can read the same stock, and then one sale is never taken off it.
	sold = application.warehouse.sell();
	include "receipt.cfm";
</cfscript>
