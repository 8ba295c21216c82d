<!--- race: --before ?setup ?from=0 ?from=1 --->
<!--- The shared variable is written 150 times by each, and matters once. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.scratch = 0;
    abort;
}
for (i = 1; i <= 150; i++) {
    application.scratch = i == 97 ? url.from + 1 : 0; // racing-read
    if (i == 97) writeOutput(application.scratch); // racing-read
}
application.scratch = 0;
</cfscript>
