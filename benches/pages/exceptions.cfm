<cfscript>
function reserve(required numeric quantity) {
    if (quantity mod 4 == 0) throw(type = "Stock.Empty", message = "none left of " & quantity);
    return quantity;
}
function orders() {
    var sold = 0;
    var refused = 0;
    var tried = 0;
    for (var i = 1; i <= 40000; i++) {
        try {
            sold = sold + reserve(i);
        } catch (Stock e) {
            refused = refused + len(e.message);
        } finally {
            tried = tried + 1;
        }
    }
    return sold & " " & refused & " " & tried;
}
writeOutput(orders());
</cfscript>
