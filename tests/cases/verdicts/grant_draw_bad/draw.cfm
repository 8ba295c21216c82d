<cfscript>
award = queryExecute("SELECT remaining, version FROM award WHERE id = 1");
queryExecute("UPDATE award SET remaining = :r, version = version + 1 WHERE id = 1 AND version = :v", { r: award.remaining - form.amount, v: award.version });
queryExecute("INSERT INTO payment VALUES (:t, :a)", { t: form.team, a: form.amount });
writeOutput("Paid");
</cfscript>
