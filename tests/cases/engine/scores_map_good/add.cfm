<cfscript>
	lock name="scores" type="exclusive" timeout="5" {
		arrayAppend(application.scores, 3);
	}
</cfscript>
