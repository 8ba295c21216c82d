<!--- race: --before ?setup ?item=a ?item=b ?item=a --->
<!--- Each item has its own lock and its own key. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.sold = {};
    abort;
}
lock name="item-#url.item#" timeout=5 {
    application.sold[url.item] = (application.sold[url.item] ?: 0) + 1;
}
</cfscript>
