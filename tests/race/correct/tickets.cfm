<!--- race: --before ?setup ? ? ? --->
<!--- Each request gets the next number. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.ticket = 0;
    abort;
}
lock scope="application" timeout=5 { ticket = ++application.ticket; }
writeOutput("#ticket# #createUUID()# #randRange(1, 1000)#");
</cfscript>
