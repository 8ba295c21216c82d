<cfscript>
lock name="a" timeout=5 { application.active++; mine=application.active; }
if (mine>1) { cfheader(statuscode=429); writeOutput("busy"); abort; }
writeOutput("report");
lock name="a" timeout=5 { application.active--; }
</cfscript>
