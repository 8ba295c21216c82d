<!--- race: --before ?setup ? --->
<!--- The answer goes by the first test, and the sale by the second. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.left = 1;
    abort;
}
if (application.left > 0) { // racing-read
    lock name="seats" timeout=5 {
        if (application.left > 0) application.left--;
    }
    writeOutput("sold");
}
</cfscript>
