<cfscript>
application.desk = { seconds: 0, lastCall: now() };
</cfscript>
