<!--- race: --before ?op=setup ?op=show ?op=evict --->
<!--- A key goes between the test and the read, and the request crashes. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.cache = { rate: 6 };
        break;
    case "show":
        lock name="cache" type="readonly" timeout=5 { known = structKeyExists(application.cache, "rate"); }
        if (known) lock name="cache" type="readonly" timeout=5 { echo(application.cache.rate); } // check-then-act
        break;
    case "evict":
        lock name="cache" timeout=5 { structDelete(application.cache, "rate"); }
}
</cfscript>
