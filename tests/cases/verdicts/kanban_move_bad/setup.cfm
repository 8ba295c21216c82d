<cfscript>
application.board = new Board();
</cfscript>
