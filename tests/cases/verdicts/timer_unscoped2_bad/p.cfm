<cfscript>
writeOutput("took "&application.svc.run(url.ms));
</cfscript>
