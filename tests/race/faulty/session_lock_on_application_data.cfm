<!--- race: --before ?setup ? --->
<!--- Each visitor has a session lock of their own. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.hits = 0;
    abort;
}
lock scope="session" timeout=5 { application.hits++; } // lost-update
</cfscript>
