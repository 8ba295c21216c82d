<cfscript>
application.uploads = {};
application.lastBegun = now();
</cfscript>
