<cfscript>
function grow(depth) {
    if (depth == 0) return { weight: 1, children: [] };
    return { weight: depth, children: [grow(depth - 1), grow(depth - 1), grow(depth - 1)] };
}
function weigh(node) {
    var total = node.weight;
    for (var child in node.children) total += weigh(child);
    return total;
}
total = 0;
for (pass = 1; pass <= 10; pass++) {
    tree = grow(8);
    copy = duplicate(tree);
    copy.children[1].children[2].weight = pass;
    total += weigh(tree) + weigh(copy);
}
writeOutput(total);
</cfscript>
