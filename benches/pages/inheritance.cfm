<cfscript>
function quote() {
    var shapes = [];
    for (var i = 1; i <= 1000; i++) shapes.append(i mod 2 ? new Shape(i) : new Frame(i, 1));
    var total = 0;
    for (var pass = 1; pass <= 200; pass++) {
        for (var shape in shapes) total += shape.cost();
    }
    return total;
}
writeOutput(quote());
</cfscript>
