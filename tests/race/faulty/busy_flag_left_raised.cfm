<!--- race: --before ?setup ? --->
<!--- A loser raises the flag again just after the winner has lowered it without the lock. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.busy = false;
    abort;
}
lock name="import" timeout=5 {
    mine = !application.busy;
    application.busy = true; // lost-update
}
if (mine) application.busy = false;
</cfscript>
