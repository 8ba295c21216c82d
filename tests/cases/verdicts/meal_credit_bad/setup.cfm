<cfscript>
queryExecute("CREATE TABLE card (id INT PRIMARY KEY, credit INT)");
queryExecute("INSERT INTO card VALUES (1, 10)");
</cfscript>
