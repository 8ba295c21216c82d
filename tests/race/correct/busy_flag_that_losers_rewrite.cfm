<!--- race: --before ?setup ? --->
<!--- Whoever is turned away sets the flag to what it already is. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
lock name="import" timeout=5 {
    mine = !application.busy;
    application.busy = true;
}
if (mine) lock name="import" timeout=5 { application.busy = false; }
writeOutput(mine ? "ran" : "busy");
</cfscript>
