<!--- race: ? --->
<!--- Only the order of the keys depends on the schedule. --->
<cfscript>
cache = {};
for (order in ["a,b", "b,a"]) {
    thread name=left(order, 1) keys=order {
        for (key in listToArray(attributes.keys)) {
            if (!structKeyExists(cache, key)) cache[key] = uCase(key);
        }
    }
}
thread action="join";
writeOutput(structKeyList(cache));
</cfscript>
