<!--- race: --before ?setup ? ? ? --->
<!--- The seats need not go to the lowest tickets. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.left = 2;
    application.tickets = 0;
    abort;
}
lock name="tickets" timeout=5 { ticket = ++application.tickets; }
seated = false;
if (application.left > 0) lock name="seats" timeout=5 {
    if (application.left > 0) {
        application.left--;
        seated = true;
    }
}
writeOutput("#ticket# #seated#");
</cfscript>
