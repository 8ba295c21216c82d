<!--- race: --before ?op=setup ?op=show ?op=evict --->
<!--- A key goes between the listing and the read, and the request crashes. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.cache = { a: 1, b: 2 };
        break;
    case "show":
        lock name="cache" type="readonly" timeout=5 { keys = structKeyArray(application.cache); }
        for (key in keys) {
            lock name="cache" type="readonly" timeout=5 { echo(application.cache[key]); } // check-then-act
        }
        break;
    case "evict":
        lock name="cache" timeout=5 { structDelete(application.cache, "b"); }
}
</cfscript>
