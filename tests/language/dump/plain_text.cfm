<cfscript>
// The layout is cfmini's own: Lucee draws tables.
function greet(name, greeting) {}
ring = {};
ring.next = ring;
writeDump(label = "order", var = [
    id: 7,
    note: "<b>""rush""</b> & more",
    "odd key": {},
    lines: [[sku: "A1", count: 2], [1, 2, javaCast("null", "")]],
    stock: queryNew("sku,left", "varchar,integer", [["A1", 10], ["B22", 0]]),
    placed: createDate(2020, 1, 2),
    greet: greet,
    ring: ring,
    hits: createObject("java", "java.util.concurrent.atomic.AtomicLong").init(3)
]);
writeDump(var = [[[1]], 2, 3], top = 2, format = "text");
writeDump(var = [a: 1, password: 2, c: 3], hide = "password");
writeDump(var = [a: 1, b: 2, c: 3], show = "a,c", keys = 1);
writeDump(var = [1], output = "console");
</cfscript><cfdump eval="ring" abort="true">never shown
