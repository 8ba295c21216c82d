<cfscript>
writeOutput("Raised: #application.raised#");
</cfscript>
