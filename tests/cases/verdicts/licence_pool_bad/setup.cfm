<cfscript>
application.licences = new Licences();
</cfscript>
