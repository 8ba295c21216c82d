<cfscript>
lock name="tally" timeout="10" {
	queryExecute("UPDATE tally SET votes = votes + 1 WHERE answer = :a", { a: url.answer }, { result: "changed" });
	if (changed.recordCount == 0) queryExecute("INSERT INTO tally VALUES (:a, 1)", { a: url.answer });
}
writeOutput("Thank you");
</cfscript>
