<cfscript>
function normalise(required string path) {
	local.out = "";
	for (local.i = 1; local.i <= listLen(arguments.path, "/\"); local.i++) {
		local.part = listGetAt(arguments.path, local.i, "/\");
		if (local.part == "..") { if (len(local.out)) local.out = listDeleteAt(local.out, listLen(local.out, "/"), "/"); }
		else if (local.part != ".") local.out = listAppend(local.out, local.part, "/");
	}
	return local.out;
}
total = 0; recent = "";
for (i = 1; i <= 12000; i++) {
	p = normalise("/var/www/./site#i % 9#/tmp/../assets\img//photo#i % 23#." & listGetAt("jpg,pdf,exe", i % 3 + 1));
	if (!listFindNoCase("JPG,PNG,PDF", listLast(p, "."))) continue;
	recent = listRemoveDuplicates(listPrepend(recent, listLast(p, "/")));
	if (listLen(recent) > 8) recent = listDeleteAt(recent, 9);
	total += len(listChangeDelims(p, " > ", "/")) + len(recent);
}
writeOutput(total);
</cfscript>
