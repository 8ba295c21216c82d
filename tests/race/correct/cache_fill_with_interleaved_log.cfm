<!--- race: --before ?setup ?who=a ?who=b --->
<!--- No order of whole requests gives the log's order, but no conflict is behind it. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.log = [];
    application.squares = {};
    abort;
}
arrayAppend(application.log, "#url.who# came");
if (!structKeyExists(application.squares, 12)) application.squares[12] = 12 * 12;
writeOutput(application.squares[12]);
arrayAppend(application.log, "#url.who# left");
</cfscript>
