<cfscript>
lock name="ledger" timeout="10" {
	application.ledger -= 15;
	lock name="orders" timeout="10" { application.orders--; }
}
writeOutput("Refunded");
</cfscript>
