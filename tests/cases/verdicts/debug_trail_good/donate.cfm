<cfscript>
application.debug.donor = url.donor;
application.debug.amount = url.amount;
lock name="raised" timeout="10" { application.raised += url.amount; }
writeOutput("Thank you, #url.donor#");
</cfscript>
