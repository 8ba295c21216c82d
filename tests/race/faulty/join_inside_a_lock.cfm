<!--- race: ? --->
<!--- The page waits for a thread that waits for the page's lock. --->
<cfscript>
lock name="report" timeout=5 {
    thread name="helper" {
        lock name="report" timeout=5 {} // deadlock
    }
    thread action="join" name="helper";
}
</cfscript>
