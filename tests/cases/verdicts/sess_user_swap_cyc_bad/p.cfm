<cfscript>
session.user=application.auth.find(url.u);
</cfscript>
