<cfscript>
	if (application.owners.putIfAbsent("desk", url.name) == url.name) application.wins[url.name] = true;
</cfscript>
