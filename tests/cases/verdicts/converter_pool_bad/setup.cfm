<cfscript>
application.pool = new Pool();
</cfscript>
