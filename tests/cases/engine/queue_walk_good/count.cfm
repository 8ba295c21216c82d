<cfscript>
	lock name="queue" type="readonly" timeout="5" {
		for (job in application.queue) { }
		writeOutput("Checked");
	}
</cfscript>
