<cfscript>
	lock name="scores" type="readonly" timeout="5" {
		writeOutput(arrayToList(arrayMap(application.scores, (score) => score * 2)));
	}
</cfscript>
