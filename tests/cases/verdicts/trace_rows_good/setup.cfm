<cfscript>
queryExecute("CREATE TABLE feedback (reference TEXT PRIMARY KEY, body TEXT, received TEXT)");
application.lastHeard = now();
</cfscript>
