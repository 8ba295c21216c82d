<cfscript>
queryExecute("CREATE TABLE ev(id INT PRIMARY KEY,owner TEXT,tries INT)");
queryExecute("INSERT INTO ev VALUES(1,NULL,0)");
</cfscript>
