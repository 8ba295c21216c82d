<!--- race: --before ?setup ? --->
<!--- What differs only by the clock does not differ. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.cache = {};
    abort;
}
started = getTickCount();
if (!structKeyExists(application.cache, "rates")) {
    sleep(300);
    application.cache.rates = { tax: 6, loaded: now() };
}
writeOutput("#application.cache.rates.tax# in #getTickCount() - started# ms");
</cfscript>
