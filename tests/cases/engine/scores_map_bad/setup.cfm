<cfscript>
	application.scores = [1, 2];
</cfscript>
