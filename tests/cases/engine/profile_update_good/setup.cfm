<cfscript>
	application.profiles = { ada: "old" };
</cfscript>
