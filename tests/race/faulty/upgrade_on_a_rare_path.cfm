<!--- race: --before ?op=setup ?op=read ?op=refresh --->
<!--- The upgrade happens only while another request has the entry out. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.cache = { rate: 6 };
        break;
    case "refresh":
        lock name="cache" timeout=5 { structDelete(application.cache, "rate"); }
        lock name="cache" timeout=5 { application.cache.rate = 6; }
        break;
    case "read":
        lock name="cache" type="readonly" timeout=5 {
            if (!structKeyExists(application.cache, "rate")) {
                lock name="cache" timeout=1 { application.cache.rate = 6; } // lock-upgrade
            }
        }
}
</cfscript>
