<!--- race: --before ?setup ?from=0 ?from=1 --->
<!--- The shared variable is written 40 times by each, and matters once. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.scratch = 0;
    abort;
}
for (i = 1; i <= 40; i++) {
    application.scratch = i == 27 ? url.from + 1 : 0; // racing-read
    if (i == 27) writeOutput(application.scratch); // racing-read
}
application.scratch = 0;
</cfscript>
