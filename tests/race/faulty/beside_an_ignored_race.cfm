<!--- race: --ignore application.views --before ?setup ? --->
<!--- Accepting one race does not hide another. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.orders = 0;
    application.views = 0;
    abort;
}
application.views++;
application.orders++; // lost-update
application.views++;
</cfscript>
