<cfscript>
	lock name="owners" type="exclusive" timeout="5" {
		if (application.owners.putIfAbsent("desk", url.name) == url.name) application.wins[url.name] = true;
	}
</cfscript>
