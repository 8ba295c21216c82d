<!--- race: ? --->
<!--- A harmless race must not get the blame for the order of a locked list. --->
<cfscript>
arrivals = [];
function settings() {
    if (!structKeyExists(application, "settings")) {
        lock name="settings" timeout=5 {
            if (!structKeyExists(application, "settings")) application.settings = { rate: 6 };
        }
    }
    return application.settings;
}
for (name in ["a", "b", "c"]) {
    thread name=name {
        rate = settings().rate;
        lock name="arrivals" timeout=5 { arrayAppend(arrivals, thread.name & rate); }
    }
}
thread action="join";
writeOutput(arrayToList(arrivals));
</cfscript>
