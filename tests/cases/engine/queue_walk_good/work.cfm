<cfscript>
	lock name="queue" type="exclusive" timeout="5" {
		arrayShift(application.queue);
	}
</cfscript>
