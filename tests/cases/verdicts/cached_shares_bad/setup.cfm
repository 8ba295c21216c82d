<cfscript>
queryExecute("CREATE TABLE fund (name TEXT PRIMARY KEY, share INT)");
queryExecute("INSERT INTO fund VALUES ('bonds', 60), ('stocks', 40)");
</cfscript>
