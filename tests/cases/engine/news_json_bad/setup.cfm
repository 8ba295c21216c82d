<cfscript>
	application.news = ["a", "b"];
</cfscript>
