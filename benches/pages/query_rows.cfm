<cfscript>
function totals() {
    var items = queryNew("id,name,price", "integer,varchar,double");
    for (var i = 1; i <= 5000; i++) {
        queryAddRow(items);
        querySetCell(items, "id", i);
        querySetCell(items, "name", "n" & i);
        querySetCell(items, "price", i / 2);
    }
    var total = 0;
    for (var pass = 1; pass <= 20; pass++) {
        for (var row in items) total += row.price;
        loop query=items { total += items.id + len(items.name); }
        for (var i = 1; i <= items.recordCount; i++) total += items.price[i];
    }
    return total;
}
writeOutput(totals());
</cfscript>
