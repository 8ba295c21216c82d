<cfscript>
if (listFirst(cgi.path_info, "/") != "term") {
	cfheader(statuscode = 404);
	abort;
}
term = listLast(cgi.path_info, "/");
writeOutput("#term#: #Glossary::define(term)#");
</cfscript>
