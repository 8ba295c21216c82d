<cfscript>
queryExecute("CREATE TABLE member (project INT, name TEXT, role TEXT)");
queryExecute("INSERT INTO member VALUES (1, 'ada', 'owner'), (1, 'ben', 'owner'), (1, 'cy', 'guest')");
</cfscript>
