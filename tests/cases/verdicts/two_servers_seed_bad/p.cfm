<cfscript>
writeOutput("ok");
</cfscript>
