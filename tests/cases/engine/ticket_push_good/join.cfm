<cfscript>
	lock name="tickets" type="exclusive" timeout="5" {
		application.holders[arrayPush(application.tickets, "open")] = true;
	}
</cfscript>
