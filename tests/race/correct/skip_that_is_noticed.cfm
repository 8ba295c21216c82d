<!--- race: --before ?setup ? --->
<!--- The page looks at the lock's result. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.deposits = 0;
    abort;
}
lock name="ledger" timeout=5 throwOnTimeout=false { application.deposits++; }
writeOutput(cflock.succeeded ? "saved" : "busy, try again");
</cfscript>
