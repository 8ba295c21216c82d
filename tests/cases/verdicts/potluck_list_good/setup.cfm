<cfscript>
application.dishes = [];
application.log = [];
</cfscript>
