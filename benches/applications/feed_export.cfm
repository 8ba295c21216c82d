<cfscript>
function node(required string name, required any value, numeric depth = 0) {
	var pad = repeatString("  ", arguments.depth);
	if (isSimpleValue(arguments.value)) return "#pad#<#arguments.name#>#xmlFormat(arguments.value)#</#arguments.name#>#chr(10)#";
	var xml = pad & "<" & arguments.name & ">" & chr(10);
	if (isArray(arguments.value)) { for (var item in arguments.value) xml &= node("item", item, arguments.depth + 1); }
	else { for (var key in arguments.value) xml &= node(key, arguments.value[key], arguments.depth + 1); }
	return xml & pad & "</" & arguments.name & ">" & chr(10);
}
items = [];
for (i = 1; i <= 60; i++) items.append(["id": i, "title": "Nuts & bolts <#i# mm>", "seller": ["name": "Shop #i % 7#", "rating": i % 5], "sizes": [i, i * 2, i * 3]]);
size = 0;
for (pass = 1; pass <= 500; pass++) { xml = node("feed", items); size += len(xml); }
writeOutput(size & " " & left(hash(xml), 8));
</cfscript>
