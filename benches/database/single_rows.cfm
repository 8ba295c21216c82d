<cfscript>
start = getTickCount("nano");
total = 0;
for (i = 1; i <= 10000; i++) {
    item = queryExecute("SELECT id, name, price FROM items WHERE id = ?", [i * 7]);
    total += item.price;
}
writeOutput((getTickCount("nano") - start) & " " & total);
</cfscript>
