<cfscript>
lock name="orders" timeout="10" {
	application.orders++;
	lock name="stock" timeout="10" { application.stock--; }
}
writeOutput("Ordered");
</cfscript>
