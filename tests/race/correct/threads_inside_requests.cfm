<!--- race: --before ?setup ?name=ann ?name=bob --->
<!--- The threads' order varies, and the requests' unlocked write is harmless. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.lastVisitor = "";
    abort;
}
order = [];
for (name in ["a", "b"]) {
    thread name=name { arrayAppend(order, thread.name); }
}
thread action="join";
application.seen = true;
writeOutput(arrayToList(order));
</cfscript>
