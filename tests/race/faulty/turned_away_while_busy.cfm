<!--- race: --before ?setup ? --->
<!--- An uncaught error is a fault, even one that the code throws on purpose when requests overlap. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
lock name="import" timeout=5 {
    if (application.busy) throw("an import is running"); // split-update
    application.busy = true;
}
lock name="import" timeout=5 { application.busy = false; }
</cfscript>
