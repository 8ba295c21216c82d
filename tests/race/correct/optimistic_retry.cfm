<!--- race: --before ?setup ?amount=1 ?amount=2 ?amount=4 --->
<!--- The total is read under one lock and written under another, but only if its version still holds. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.ledger = { version: 0, total: 0 };
    abort;
}
do {
    lock name="ledger" type="readonly" timeout=5 { seen = duplicate(application.ledger); }
    lock name="ledger" timeout=5 {
        saved = application.ledger.version == seen.version;
        if (saved) {
            application.ledger.total = seen.total + url.amount;
            application.ledger.version++;
        }
    }
} while (!saved);
</cfscript>
