<cfscript>
application.units = 0;
</cfscript>
