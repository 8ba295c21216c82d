<!--- race: --before ?setup ? --->
<!--- The page has a flag of its own for whether the block ran. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.saved = 0;
    abort;
}
done = false;
lock name="save" timeout=1 throwOnTimeout=false {
    application.saved++;
    done = true;
}
writeOutput(done ? "saved" : "busy");
</cfscript>
