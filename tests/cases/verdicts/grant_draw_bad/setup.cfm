<cfscript>
queryExecute("CREATE TABLE award (id INT PRIMARY KEY, remaining INT, version INT)");
queryExecute("CREATE TABLE payment (team TEXT, amount INT)");
queryExecute("INSERT INTO award VALUES (1, 100, 1)");
</cfscript>
