<cfscript>
application.ratings = new Ratings();
</cfscript>
