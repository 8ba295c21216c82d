<!--- race: --before ?setup ? ? --->
<!--- Every access is locked, and the decrement reads afresh, but the test is stale. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.stock = 1;
    abort;
}
lock name="stock" timeout=5 { inStock = application.stock > 0; } // check-then-act
if (inStock) {
    lock name="stock" timeout=5 { application.stock--; }
}
</cfscript>
