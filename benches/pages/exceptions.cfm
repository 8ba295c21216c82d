<cfscript>
function reserve(required numeric quantity) {
    if (quantity mod 4 == 0) throw(type = "Stock.Empty", message = "none left of " & quantity);
    return quantity;
}
function orders() {
    var tally = { sold: 0, refused: 0, tried: 0 };
    for (var i = 1; i <= 40000; i++) {
        try {
            var quantity = reserve(i);
            tally.sold += quantity;
        } catch (Stock e) {
            tally.refused += len(e.message);
        } finally {
            tally.tried++;
        }
    }
    return tally.sold & " " & tally.refused & " " & tally.tried;
}
writeOutput(orders());
</cfscript>
