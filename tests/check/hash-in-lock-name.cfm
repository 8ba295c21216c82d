<cflock name="stock-#sku#" timeout="5"></cflock>
<cflock name="number-##1" timeout="5"></cflock>
<cfscript>
lock name="stock-#sku#" timeout="5" {} // warning
name = "stock-#sku#";
cflock(name = name, timeout = 5) {} // warning
lock name="stock-" & sku timeout="5" {}
</cfscript>
