<cfscript>
queryExecute("CREATE TABLE stock(id INT PRIMARY KEY,n INT)");
queryExecute("INSERT INTO stock VALUES(1,1)");
queryExecute("CREATE TABLE wallet(u TEXT PRIMARY KEY,bal INT)");
queryExecute("INSERT INTO wallet VALUES('ann',100),('bob',100),('cy',100)");
</cfscript>
