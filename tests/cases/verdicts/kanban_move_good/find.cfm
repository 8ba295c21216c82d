<cfscript>
writeOutput(application.board.columnOf(url.card));
</cfscript>
