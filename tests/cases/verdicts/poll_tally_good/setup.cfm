<cfscript>
queryExecute("CREATE TABLE tally (answer TEXT PRIMARY KEY, votes INT)");
</cfscript>
