<cfscript>
view = Routes::viewFor(cgi.path_info);
if (view == "") {
	cfheader(statuscode = 404);
	writeOutput("No such page");
} else {
	writeOutput("<h1>#view#</h1>");
}
</cfscript>
