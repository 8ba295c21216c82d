<cfscript>
	if (cgi.request_method == "POST") {
		// One write swaps the whole warehouse, so a shopper finds the old one or the new, and never none.
		lock name="stock" type="exclusive" timeout="10" {
			application.warehouse = new Warehouse();
		}
	}
	location(url = "./", addToken = false, statusCode = 303);
</cfscript>
