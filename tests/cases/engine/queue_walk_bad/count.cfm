<cfscript>
	for (job in application.queue) { }
	writeOutput("Checked");
</cfscript>
