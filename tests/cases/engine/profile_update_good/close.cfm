<cfscript>
	lock name="profiles" type="exclusive" timeout="5" {
		structDelete(application.profiles, "ada");
	}
</cfscript>
