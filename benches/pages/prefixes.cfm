<cfscript>
function insertionSort(required array items) {
    for (local.i = 2; local.i <= arrayLen(arguments.items); local.i++) {
        local.held = arguments.items[local.i];
        for (local.j = local.i - 1; local.j >= 1 && arguments.items[local.j] > local.held; local.j--) {
            arguments.items[local.j + 1] = arguments.items[local.j];
        }
        arguments.items[local.j + 1] = local.held;
    }
    return arguments.items;
}
items = [];
for (i = 1; i <= 1800; i++) arrayAppend(items, i * 7919 mod 10007);
writeOutput(insertionSort(items)[900]);
</cfscript>
