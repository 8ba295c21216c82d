<!--- race: --ignore views ? --->
<!--- The same between threads, where one response shows both. --->
<cfscript>
views = 0;
orders = 0;
for (name in ["a", "b"]) {
    thread name=name {
        variables.views++;
        variables.orders++; // lost-update
    }
}
thread action="join";
writeOutput("#views# views, #orders# orders");
</cfscript>
