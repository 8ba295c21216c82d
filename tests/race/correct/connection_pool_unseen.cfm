<!--- race: --before ?setup ? --->
<!--- Connections come back in any order. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.idle = ["one", "two"];
    abort;
}
lock name="pool" timeout=5 {
    connection = application.idle[arrayLen(application.idle)];
    arrayDeleteAt(application.idle, arrayLen(application.idle));
}
writeOutput("done");
lock name="pool" timeout=5 { arrayAppend(application.idle, connection); }
</cfscript>
