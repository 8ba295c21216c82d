<cfscript>
application.usage = { acme: { renderMs: 0, lastJob: now() } };
</cfscript>
