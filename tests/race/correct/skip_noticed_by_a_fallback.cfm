<!--- race: --before ?setup ? --->
<!--- The function returns another answer when the block is skipped. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.saved = 0;
    abort;
}
function save() {
    lock name="save" timeout=1 throwOnTimeout=false {
        application.saved++;
        return true;
    }
    return false;
}
writeOutput(save() ? "saved" : "busy");
</cfscript>
