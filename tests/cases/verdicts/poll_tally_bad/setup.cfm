<cfscript>
queryExecute("CREATE TABLE tally (answer TEXT, votes INT)");
</cfscript>
