<!--- race: --before ?setup ? --->
<!--- Whoever finds the flag raised chooses to answer 409. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
lock name="import" timeout=5 {
    if (application.busy) {
        cfheader(statusCode=409);
        abort;
    }
    application.busy = true;
}
lock name="import" timeout=5 { application.busy = false; }
</cfscript>
