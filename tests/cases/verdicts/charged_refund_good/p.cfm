<cfscript>
if (queryExecute("SELECT n FROM stock WHERE id=1").n < 1) { writeOutput("sold out"); abort; }
transaction { queryExecute("UPDATE wallet SET bal=bal-30 WHERE u=:u",{u:url.u});
queryExecute("UPDATE stock SET n=n-1 WHERE id=1 AND n>0",{},{result:"r"});
if (!r.recordCount) transactionRollback(); }
writeOutput(r.recordCount ? "bought" : "sorry, just sold out");
</cfscript>
