<cfscript>
queryExecute("CREATE TABLE patient (id INTEGER PRIMARY KEY, name TEXT)");
queryExecute("CREATE TABLE chart (patient INT, heading TEXT)");
queryExecute("INSERT INTO patient VALUES (100, 'Zed')");
</cfscript>
