<cfscript>
queryExecute("INSERT INTO device (name, pings) VALUES (:d, 0) ON CONFLICT (name) DO NOTHING", { d: url.device });
queryExecute("UPDATE device SET pings = pings + 1 WHERE name = :d", { d: url.device });
writeOutput("pong");
</cfscript>
