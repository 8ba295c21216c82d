<cfscript>
queryExecute("CREATE TABLE post (id INT PRIMARY KEY, likes INT)");
queryExecute("INSERT INTO post VALUES (4, 17)");
</cfscript>
