<cfscript>
queryExecute("CREATE TABLE berth (car TEXT)");
queryExecute("INSERT INTO berth VALUES ('ZZ99')");
</cfscript>
