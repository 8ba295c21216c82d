<cfscript>
switch (9) {
    case 1: break;
    default: for (n in [1, 2]) writeOutput(n);
}
</cfscript>
