<cfscript>
writeOutput(queryExecute("SELECT credit FROM card WHERE id = 1").credit);
</cfscript>
