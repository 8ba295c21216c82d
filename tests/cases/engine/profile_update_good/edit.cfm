<cfscript>
	lock name="profiles" type="exclusive" timeout="5" {
		try { structUpdate(application.profiles, "ada", "new"); } catch (expression e) { }
	}
</cfscript>
