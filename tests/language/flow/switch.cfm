<cfscript>
for (value in [1, "1.0", "A", "b", "c", "z"]) {
    switch (value) {
        case 1: writeOutput("one "); break;
        case "a": writeOutput("a ");
        case "b": writeOutput("b "); break;
        default: writeOutput("default ");
        case "c": writeOutput("c "); continue;
    }
    writeOutput("| ");
}
</cfscript>
