<!--- race: --before ?setup ? --->
<!--- A busy lock may always time out. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.deposits = 0;
    abort;
}
lock name="ledger" timeout=5 throwOnTimeout=false { application.deposits++; } // skipped-block
</cfscript>
