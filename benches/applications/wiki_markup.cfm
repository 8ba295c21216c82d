<cfscript>
function toHtml(required string source) {
	var out = [];
	for (var line in listToArray(arguments.source, chr(10))) {
		line = reReplace(line, "\*\*([^*]+)\*\*", "<b>\1</b>", "all");
		line = reReplace(line, "\[([^\]]+)\]\(([^)]+)\)", '<a href="\2">\1</a>', "all");
		line = reReplaceNoCase(line, "\bbug-(\d+)", "<tt>\1</tt>", "all");
		if (reFind("^=+ ", line)) { var level = len(spanIncluding(line, "=")); out.append("<h#level#>" & reReplace(line, "^=+\s*", "") & "</h#level#>"); }
		else if (reFind("^\s*[-+] ", line)) out.append("<li>" & trim(listRest(line, "-+")) & "</li>");
		else out.append("<p>#line#</p>");
	}
	return arrayToList(out, "");
}
total = 0;
for (i = 1; i <= 8900; i++) {
	html = toHtml(["== Release #i#", "This fixes **two things**, see BUG-#i# and bug-77 for the story.", " - read [the guide](/docs/#i#) first", " - then **restart**", "Nothing else has changed in this version."].toList(chr(10)));
	total += len(html) + reMatchNoCase("<[a-z]+", html).len();
}
writeOutput(total & " " & left(hash(html), 8));
</cfscript>
