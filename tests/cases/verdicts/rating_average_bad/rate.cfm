<cfscript>
application.ratings.rate(url.stars);
writeOutput("Thank you");
</cfscript>
