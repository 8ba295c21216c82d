<!--- cfmini: exit=1 ---><cfscript>
total = 3;
writeOutput("kept");
writeOutput(totl);
</cfscript>
