<cfscript>
	application.waiting = ["Ada", "Ben", "Cy"];
</cfscript>
