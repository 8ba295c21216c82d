<cfscript>
queryExecute("CREATE TABLE singer (name TEXT)");
application.toWelcome = [];
</cfscript>
