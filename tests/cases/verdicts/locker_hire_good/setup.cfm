<cfscript>
queryExecute("CREATE TABLE locker (id INT PRIMARY KEY, holder TEXT)");
queryExecute("CREATE TABLE bill (member TEXT, amount INT)");
queryExecute("INSERT INTO locker VALUES (7, NULL)");
</cfscript>
