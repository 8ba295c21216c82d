<cfscript>
application.stock = {};
for (i = 1; i <= 1000; i++) application.stock["S#i#"] = 0;
</cfscript>
