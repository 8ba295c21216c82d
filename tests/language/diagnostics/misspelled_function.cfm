<!--- cfmini: exit=1 ---><cfscript>
writeOutput(arrayLenn([]));
</cfscript>
