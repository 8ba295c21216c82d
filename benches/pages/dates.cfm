<cfscript>
function schedule() {
    var start = createDate(2024, 1, 1);
    var total = 0;
    for (var i = 1; i <= 40000; i++) {
        var due = dateAdd("d", i mod 900, start);
        total += dayOfWeek(due) + month(due) + dateDiff("d", start, due) + len(dateFormat(due, "d mmmm yyyy"));
    }
    return total;
}
writeOutput(schedule());
</cfscript>
