<cfscript>
lock name="funds" type="readonly" timeout="10" {
	queryExecute("SELECT SUM(share) AS total FROM fund", {}, { cachedWithin: createTimeSpan(0, 1, 0, 0) });
}
writeOutput("Warm");
</cfscript>
