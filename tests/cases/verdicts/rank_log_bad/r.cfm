<cfscript>
writeOutput(arrayToList(application.top));
</cfscript>
