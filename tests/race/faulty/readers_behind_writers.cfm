<!--- race: ?op=ab ?op=ba ?op=a ?op=b --->
<!--- Readonly locks in opposite orders deadlock once a writer queues for each. --->
<cfscript>
if (len(url.op) == 1) {
    lock name=url.op timeout=5 {}
} else {
    lock name=left(url.op, 1) type="readonly" timeout=5 {
        lock name=right(url.op, 1) type="readonly" timeout=5 {} // deadlock
    }
}
</cfscript>
