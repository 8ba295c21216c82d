<cfscript>
writeOutput("Bids, winner last: "&arrayToList(application.b));
</cfscript>
