<cfscript>
	try { structUpdate(application.profiles, "ada", "new"); } catch (expression e) { }
</cfscript>
