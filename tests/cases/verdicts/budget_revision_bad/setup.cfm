<cfscript>
application.budget = new Budget();
</cfscript>
