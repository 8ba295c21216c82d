<cfinclude template="../show.cfm"><cfscript>
function copies(a, b) {
    return [structCopy(arguments), arguments.copy(), duplicate(arguments, false), structCopy(duplicate(arguments))];
}
for (copy in copies(1)) show([isArray(copy), copy[1], isSimpleValue(copy.b), isSimpleValue(copy["b"])]);

function unpassed(a, b) { return [isSimpleValue(arguments[2]), isSimpleValue(structFind(arguments, "b"))]; }
show(unpassed(1));

function appended(a, b) { return {}.append(arguments); }
showErrorType(() => isSimpleValue(appended(1).b));
</cfscript>
