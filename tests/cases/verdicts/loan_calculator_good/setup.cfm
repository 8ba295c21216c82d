<cfscript>
application.fee = 4;
</cfscript>
