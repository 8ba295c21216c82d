<cfscript>
	application.jobs = [1, 2, 3, 4];
</cfscript>
