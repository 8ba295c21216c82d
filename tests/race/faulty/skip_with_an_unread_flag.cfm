<!--- race: --before ?setup ? --->
<!--- A flag that nothing reads notices nothing. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.saved = 0;
    abort;
}
lock name="save" timeout=1 throwOnTimeout=false { // skipped-block
    application.saved++;
    done = true;
}
writeOutput("saved");
</cfscript>
