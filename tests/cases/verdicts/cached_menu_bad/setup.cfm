<cfscript>
queryExecute("CREATE TABLE dish (name TEXT PRIMARY KEY, price INT)");
queryExecute("INSERT INTO dish VALUES ('stew', 9), ('tart', 5)");
</cfscript>
