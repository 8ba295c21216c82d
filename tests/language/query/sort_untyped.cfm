<cfinclude template="../show.cfm"><cfscript>
function sorted(cells, type = "") {
    var q = queryNew("x", type, cells.map(function(cell) { return [cell]; }));
    querySort(q, "x");
    return valueList(q.x);
}
show(sorted(["10", "9", "2"]));
show(sorted([10, "9"]));
show(sorted(["10", "9", "a"]));
show(sorted(["10", "", "9"]));
show(sorted(["1/2/2021", "3/1/2020"]));
show(sorted(["10", "9", "2"], "varchar"));
</cfscript>
