<cfscript>
function tags() {
    var total = 0;
    for (var pass = 1; pass <= 3000; pass++) {
        var list = "";
        for (var i = 1; i <= 30; i++) list = listAppend(list, "tag" & ((i * pass) mod 41));
        for (var i = 1; i <= listLen(list); i += 3) total += len(listGetAt(list, i));
        total += listFindNoCase(list, "TAG7") + len(listFirst(listSort(list, "text"))) + arrayLen(listToArray(list));
    }
    return total;
}
writeOutput(tags());
</cfscript>
