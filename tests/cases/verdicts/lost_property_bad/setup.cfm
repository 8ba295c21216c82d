<cfscript>
queryExecute("CREATE TABLE property (id INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT, shelved INT DEFAULT 0)");
</cfscript>
