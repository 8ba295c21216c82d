<!--- race: --before ?setup ? --->
<!--- Only the last of the other side's sales makes the test wrong. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.left = 16;
    abort;
}
for (i = 1; i <= 12; i++) {
    lock name="stock" timeout=5 { inStock = application.left > 0; }
    lock name="stock" timeout=5 { if (inStock) application.left--; } // check-then-act
}
</cfscript>
