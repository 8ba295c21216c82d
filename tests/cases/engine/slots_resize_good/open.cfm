<cfscript>
	lock name="slots" type="exclusive" timeout="5" {
		arrayResize(application.slots, 3);
	}
</cfscript>
