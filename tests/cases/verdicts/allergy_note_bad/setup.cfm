<cfscript>
application.allergies = {};
</cfscript>
