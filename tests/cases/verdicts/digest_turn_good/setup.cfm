<cfscript>
application.digests = 0;
</cfscript>
