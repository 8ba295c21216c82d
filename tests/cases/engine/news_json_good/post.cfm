<cfscript>
	lock name="news" type="exclusive" timeout="5" {
		arrayAppend(application.news, "c");
	}
</cfscript>
