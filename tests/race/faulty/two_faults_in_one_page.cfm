<!--- race: --before ?setup ? --->
<!--- Each cause gets its own report. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.orders = 0;
    application.visits = 0;
    abort;
}
application.orders++; // lost-update
application.visits++; // lost-update
</cfscript>
