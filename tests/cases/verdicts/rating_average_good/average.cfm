<cfscript>
writeOutput("#application.ratings.average()# stars");
</cfscript>
