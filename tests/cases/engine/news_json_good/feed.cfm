<cfscript>
	lock name="news" type="readonly" timeout="5" {
		writeOutput(serializeJSON(application.news));
	}
</cfscript>
