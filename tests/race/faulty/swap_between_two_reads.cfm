<!--- race: --before ?setup ? ?reload --->
<!--- The settings are picked up twice. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.range = { low: 1, high: 2 };
    abort;
}
if (structKeyExists(url, "reload")) {
    application.range = { low: 5, high: 6 }; // racing-read
    abort;
}
writeOutput(application.range.low & application.range.high);
</cfscript>
