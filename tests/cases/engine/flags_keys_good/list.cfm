<cfscript>
	lock name="flags" type="readonly" timeout="5" {
		writeOutput(structKeyList(application.flags));
	}
</cfscript>
