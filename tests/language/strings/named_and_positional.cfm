<!--- Only a call with positional arguments takes a shortcut, so the two forms must be kept alike. --->
<cfscript>
function differences() {
    var found = [];
    var texts = ["", "a", "Abc aBC", "d" & chr(233) & "j" & chr(224) & " VU", "x" & charsetEncode(binaryDecode("F09F9880", "hex"), "utf-8") & "y", "12"];
    var attempt = function(call) {
        try { return call(); } catch (any e) { return "refused"; }
    };
    var tried = 0;
    var agree = function(label, positional, named) {
        tried++;
        if (compare(attempt(positional), attempt(named))) arrayAppend(found, label);
    };
    for (var text in texts) {
        agree("asc " & text, () => asc(text), () => asc(string = text));
        agree("uCase " & text, () => uCase(text), () => uCase(string = text));
        agree("lCase " & text, () => lCase(text), () => lCase(string = text));
        for (var part in ["", "a", "BC", "vu", "y", chr(201), 2]) {
            agree("find " & part & text, () => find(part, text), () => find(substring = part, string = text));
            agree("findNoCase " & part & text, () => findNoCase(part, text), () => findNoCase(substring = part, string = text));
        }
        for (var start in [-1, 0, 1, 1.5, 2, 3, 7, 8, 100, "2"]) {
            for (var count in [-2, -1, 0, 1, 2, 2.5, 100, 2147483647]) {
                agree("mid " & text & start & " " & count, () => mid(text, start, count), () => mid(string = text, start = start, count = count));
            }
        }
    }
    return tried & " tried, differing: [" & arrayToList(found) & "]";
}
writeOutput(differences());
</cfscript>
