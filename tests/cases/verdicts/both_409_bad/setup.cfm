<cfscript>
queryExecute("CREATE TABLE b(u TEXT,room INT)");
</cfscript>
