<!--- race: --before ?setup ? --->
<!--- An error that the code throws on purpose when requests overlap. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
lock name="import" timeout=5 {
    if (application.busy) throw("an import is running");
    application.busy = true;
}
lock name="import" timeout=5 { application.busy = false; }
</cfscript>
