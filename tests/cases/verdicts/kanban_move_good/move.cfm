<cfscript>
application.board.move(url.card, url.from, url.to);
writeOutput("Moved");
</cfscript>
