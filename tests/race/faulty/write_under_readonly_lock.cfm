<!--- race: --before ?setup ? --->
<!--- Readonly locks do not exclude each other. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.hits = 0;
    abort;
}
lock scope="application" type="readonly" timeout=5 { application.hits++; } // lost-update
</cfscript>
