<cfscript>
application.signatures = 40;
</cfscript>
