<cfscript>
lock name="leases" timeout="10" {
	granted = !structKeyExists(application.leases, url.page);
	if (granted) application.leases[url.page] = url.editor;
}
if (!granted) {
	cfheader(statuscode = 409);
	writeOutput("Somebody else is saving this page");
	abort;
}
try {
	application.pages[url.page].edits++;
	application.pages[url.page].author = url.editor;
} finally {
	lock name="leases" timeout="10" { structDelete(application.leases, url.page); }
}
writeOutput("Saved");
</cfscript>
