<cfscript>
function nothing() {}
list = [1]; list[3] = 3; text = "abc"; keys = { a: 1, hole: nothing() };
for (attempt in [
    () => list[9], () => list[0], () => list[2], () => list["a"], () => text[5], () => keys.b, () => keys["b"],
    () => keys.hole, () => keys.b++, () => text.part = 1, () => list[-1] = 1, () => list & "", () => keys + 1,
    () => list == list, () => "" + 1, () => not text, () => 5 mod 0, () => 5 \ 0
]) {
    try { attempt(); } catch (any e) { writeOutput(e.type & "|" & e.message); }
    writeOutput(chr(10));
}
</cfscript>
