<cfscript>
	lock name="jobs" type="exclusive" timeout="5" {
		writeOutput(arrayToList(arraySplice(application.jobs, 1, 2)));
	}
</cfscript>
