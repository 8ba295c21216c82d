<cfscript>
lock name="petition" timeout="10" { application.signatures++; }
writeOutput("Thank you. ");
lock name="petition" type="readonly" timeout="10" { writeOutput("#application.signatures# have signed."); }
</cfscript>
