<!--- race: --before ?op=setup --after ?op=show ?op=a,b,c ?op=c,b,a --->
<!--- Only the order of the keys depends on the schedule. --->
<cfscript>
if (url.op == "setup") {
    application.cache = {};
} else if (url.op == "show") {
    writeOutput(serializeJSON(application.cache));
} else {
    for (key in listToArray(url.op)) {
        if (!structKeyExists(application.cache, key)) application.cache[key] = uCase(key);
    }
}
</cfscript>
