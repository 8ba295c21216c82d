<!--- race: --ignore application.active --before ?setup ? ? ? --->
<!--- The peak is higher when requests overlap, which is what it measures. That is accepted. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.active = 0;
    application.peak = 0;
    abort;
}
lock name="gauge" timeout=5 {
    application.active++;
    application.peak = max(application.peak, application.active);
}
lock name="gauge" timeout=5 { application.active--; }
</cfscript>
