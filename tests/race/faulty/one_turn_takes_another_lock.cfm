<!--- race: --before ?setup ?id=1 ?id=2 --->
<!--- Its neighbours order the odd turn under nearly every schedule. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.total = 0;
    abort;
}
for (i = 1; i <= 60; i++) {
    if (i == 43 && url.id == 2) lock name="bonus" timeout=5 { application.total += 5; } // lost-update
    else lock name="total" timeout=5 { application.total++; }
}
</cfscript>
