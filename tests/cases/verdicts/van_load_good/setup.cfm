<cfscript>
queryExecute("CREATE TABLE parcel (id INT PRIMARY KEY, kilos INT, van INT)");
queryExecute("INSERT INTO parcel VALUES (10, 50, 3), (11, 40, NULL), (12, 35, NULL)");
</cfscript>
