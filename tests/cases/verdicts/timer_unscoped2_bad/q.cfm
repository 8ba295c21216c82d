<cfscript>
sleep(50); writeOutput("took "&application.svc.run(url.ms));
</cfscript>
