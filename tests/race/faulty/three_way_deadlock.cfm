<!--- race: ?first=a&second=b ?first=b&second=c ?first=c&second=a --->
<!--- No two of the requests can block each other for good. --->
<cfscript>
lock name=url.first timeout=5 {
    lock name=url.second timeout=5 { writeOutput("done"); } // deadlock
}
</cfscript>
