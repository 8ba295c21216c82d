<cfscript>
include "../show.cfm";

items = queryNew("a,b", "", [[1, 2], [3, 4]]);
holder = { items: items };
items.a[2] = 5;
items["b"]["1"] = 6;
holder.items.a[1] += 10;
show(items);

showError(() => { items.a[3] = 7; });
showError(() => { items.a[0] = 7; });
showError(() => { items["b"][9] = 7; });
showError(() => { holder.items.b[3] = 7; });
showErrorType(() => { items.missing[1] = 7; });
showErrorType(() => { items.recordCount[1] = 7; });
show(items);

empty = queryNew("a");
showError(() => { empty.a = 7; });
showError(() => { empty.a[1] = 7; });
show(empty);
</cfscript>
