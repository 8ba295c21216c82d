<cfscript>
queryExecute("INSERT INTO singer VALUES (:n)", { n: url.name });
lock name="welcome" timeout="10" { arrayAppend(application.toWelcome, url.name); }
for (singer in queryExecute("SELECT name FROM singer")) writeOutput("<p>#singer.name#</p>");
</cfscript>
