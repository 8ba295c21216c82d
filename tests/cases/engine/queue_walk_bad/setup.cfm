<cfscript>
	application.queue = ["a", "b"];
</cfscript>
