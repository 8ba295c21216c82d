<cfscript>
function shortestPaths(size) {
    var distance = { "1": 0 };
    var pending = [1];
    var total = 0;
    while (!arrayIsEmpty(pending)) {
        var node = pending[1];
        arrayDeleteAt(pending, 1);
        for (var next in [node * 2 mod size, (node + 7) mod size]) {
            if (!structKeyExists(distance, next)) {
                distance[next] = distance[node] + 1;
                total += distance[next];
                arrayAppend(pending, next);
            }
        }
    }
    return total;
}
writeOutput(shortestPaths(50021));
</cfscript>
