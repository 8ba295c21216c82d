<cfscript>
start = getTickCount("nano");
items = queryExecute("SELECT id, name, price FROM items");
total = items.recordCount + items.price[100000];
writeOutput((getTickCount("nano") - start) & " " & total);
</cfscript>
