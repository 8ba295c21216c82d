<cfscript>
for(i=1;i<=2;i++) writeOutput(application.names[i]&" owes "&application.amounts[i]&"; ");
</cfscript>
