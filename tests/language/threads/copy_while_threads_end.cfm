<!--- cfmini: --seed 1 --->
<cfscript>
// The list is shared, so reading it lets another thread run, end and collect cycles.
function copyOfPrivateStruct() {
    var outer = { inner: {} };
    outer.inner.list = [1, 2, 3];
    request.list = outer.inner.list;
    structDelete(request, "list");
    return duplicate(outer);
}
total = 0;
for (i = 1; i <= 50; i++) {
    thread name="t#i#" {}
    total += copyOfPrivateStruct().inner.list.sum();
}
thread action="join";
writeOutput(total);
</cfscript>
