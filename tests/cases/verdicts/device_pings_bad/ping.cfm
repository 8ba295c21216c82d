<cfscript>
lock scope="application" type="exclusive" timeout="10" {
	queryExecute("UPDATE device SET pings = pings + 1 WHERE name = :d", { d: url.device }, { result: "known" });
	if (!known.recordCount) {
		queryExecute("INSERT INTO device (name, pings) VALUES (:d, 1)", { d: url.device });
	}
}
writeOutput("pong");
</cfscript>
