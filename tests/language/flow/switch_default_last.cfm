<cfscript>
for (value in ["a", "b", "z"]) {
    switch (value) {
        case "a": writeOutput("a ");
        default: writeOutput("default ");
        case "b": writeOutput("b ");
    }
    writeOutput("| ");
}
</cfscript>
