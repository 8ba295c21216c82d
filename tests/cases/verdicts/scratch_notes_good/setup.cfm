<cfscript>
application.copies = 10;
application.lastBranch = "";
application.lastCopies = 0;
</cfscript>
