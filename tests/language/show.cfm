<cfscript>
// Each of these prints one line, so the lines of a test's output follow its calls.
function show(value) {
    writeOutput((isNull(value) ? "null" : describe(value)) & chr(10));
}

function showError(action) {
    try { action(); writeOutput("no error"); } catch (any e) { writeOutput(e.type & ": " & e.message); }
    writeOutput(chr(10));
}

// For errors that cfmini words differently.
function showErrorType(action) {
    try { action(); writeOutput("no error"); } catch (any e) { writeOutput(e.type); }
    writeOutput(chr(10));
}

// Like JSON, but with sorted keys, because the order of a struct's keys is the engine's choice.
function describe(value) {
    if (isNull(arguments.value)) return "null";
    if (isBinary(value)) return "binary " & binaryEncode(value, "hex");
    if (isQuery(value)) return "query " & serializeJSON(value);
    if (isSimpleValue(value)) return serializeJSON(value);
    var parts = [];
    if (isArray(value)) {
        for (var i = 1; i <= arrayLen(value); i++) {
            arrayAppend(parts, isNull(value[i]) ? "null" : describe(value[i]));
        }
        return "[" & arrayToList(parts) & "]";
    }
    for (var key in listToArray(listSort(structKeyList(value), "textnocase"))) {
        arrayAppend(parts, key & ":" & (structKeyExists(value, key) ? describe(value[key]) : "null"));
    }
    return "{" & arrayToList(parts) & "}";
}
</cfscript>
