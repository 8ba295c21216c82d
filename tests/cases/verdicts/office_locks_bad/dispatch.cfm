<cfscript>
lock name="stock" timeout="10" {
	application.stock -= 2;
	lock name="ledger" timeout="10" { application.ledger += 30; }
}
writeOutput("Dispatched");
</cfscript>
