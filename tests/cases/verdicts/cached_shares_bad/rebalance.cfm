<cfscript>
points = { value: url.points, cfsqltype: "integer" };
lock name="funds" timeout="10" {
	queryExecute("UPDATE fund SET share = share - :p WHERE name = 'bonds'", { p: points });
	queryExecute("UPDATE fund SET share = share + :p WHERE name = 'stocks'", { p: points });
}
writeOutput("Rebalanced");
</cfscript>
