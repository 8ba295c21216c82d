<cfscript>
function product(size) {
    var a = [];
    var b = [];
    for (var i = 1; i <= size; i++) {
        a[i] = [];
        b[i] = [];
        for (var j = 1; j <= size; j++) {
            a[i][j] = i + j;
            b[i][j] = i - j;
        }
    }
    var c = [];
    for (var i = 1; i <= size; i++) {
        c[i] = [];
        for (var j = 1; j <= size; j++) {
            var sum = 0;
            for (var k = 1; k <= size; k++) sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
    return c[size][1];
}
writeOutput(product(100));
</cfscript>
