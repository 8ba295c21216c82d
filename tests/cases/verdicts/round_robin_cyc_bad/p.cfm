<cfscript>
application.pool.rotate();
</cfscript>
