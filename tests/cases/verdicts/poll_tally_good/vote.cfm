<cfscript>
queryExecute("INSERT INTO tally VALUES (:a, 1) ON CONFLICT (answer) DO UPDATE SET votes = tally.votes + 1", { a: url.answer });
writeOutput("Thank you");
</cfscript>
