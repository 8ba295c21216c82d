<!--- race: --before ?setup ? --->
<!--- Only the winner lowers the flag, and that is one write. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
mine = false;
if (!application.busy) lock name="import" timeout=5 {
    if (!application.busy) application.busy = mine = true;
}
if (mine) application.busy = false;
writeOutput(mine ? "ran" : "busy");
</cfscript>
