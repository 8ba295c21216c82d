<cfscript>
	lock name="flags" type="exclusive" timeout="5" {
		structDelete(application.flags, "chat");
	}
</cfscript>
