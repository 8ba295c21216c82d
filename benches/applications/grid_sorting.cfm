<cfscript>
function comparator(required string spec) {
	var keys = listToArray(spec).map((s) => { return {name: listFirst(s, " "), sign: listLast(s, " ") == "desc" ? -1 : 1}; });
	return function(a, b) {
		for (var k in keys) {
			var r = isNumeric(a[k.name]) ? sgn(a[k.name] - b[k.name]) : compare(a[k.name], b[k.name]);
			if (r != 0) return r * k.sign;
		}
		return 0;
	};
}
books = [];
for (i = 1; i <= 300; i++) books.append({id: i, author: "Author " & chr(65 + i * 11 % 26), published: 1950 + i * 37 % 70, pages: 90 + i * 101 % 600});
specs = ["author asc,published desc,id asc", "pages desc,id asc", "published asc,author desc,id desc"]; total = 0;
for (pass = 1; pass <= 140; pass++) {
	books.sort(comparator(specs[pass % 3 + 1]));
	for (b in books.slice(21, 20)) total += b.id;
}
writeOutput(total);
</cfscript>
