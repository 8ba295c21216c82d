<cfscript>
application.top=[2,3,1]; application.top=[1,2,3];
</cfscript>
