<!--- race: --ignore application.idle --before ?setup ? --->
<!--- The page shows which connection it got, and so that requests overlapped. That is accepted. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.idle = ["one", "two"];
    abort;
}
lock name="pool" timeout=5 {
    connection = application.idle[arrayLen(application.idle)];
    arrayDeleteAt(application.idle, arrayLen(application.idle));
}
writeOutput(connection);
lock name="pool" timeout=5 { arrayAppend(application.idle, connection); }
</cfscript>
