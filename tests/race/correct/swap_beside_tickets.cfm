<!--- race: --before ?setup ? ? ?reload --->
<!--- A later ticket may come with the older settings. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.tickets = 0;
    application.settings = { version: 1 };
    abort;
}
if (structKeyExists(url, "reload")) {
    application.settings = { version: 2 };
    abort;
}
settings = application.settings;
lock name="tickets" timeout=5 { ticket = ++application.tickets; }
writeOutput("#ticket# #settings.version#");
</cfscript>
