<cfscript>
	lock name="waiting" type="exclusive" timeout="5" {
		arrayDelete(application.waiting, url.name);
	}
</cfscript>
