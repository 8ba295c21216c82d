<cfscript>
// These expectations come from the limits of cfmini, not from Lucee.
function nested() {
    var value = [];
    for (var i = 1; i <= 5000; i++) value = [value];
    return value;
}
function ring() {
    var value = {};
    value.next = value;
    return value;
}
writeOutput([1, nested()].find(nested()) & [1, ring()].find(ring()) & chr(10));
writeOutput([ring(), ring(), nested(), nested()].removeDuplicates().len() & chr(10));
writeOutput(structFindKey(ring(), "next", "all").len() & chr(10));
savecontent variable="dumped" { writeDump(nested()); }
writeOutput(dumped.right(8));
for (attempt in [() => serialize(nested()), () => arrayResize([], 1e9), () => queryNew("a").addRow(1e9)]) {
    try { attempt(); } catch (any e) { writeOutput(e.message & chr(10)); }
}
</cfscript>
