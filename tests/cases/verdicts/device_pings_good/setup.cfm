<cfscript>
queryExecute("CREATE TABLE device (name TEXT PRIMARY KEY, pings INT)");
</cfscript>
