<cfscript>
body = deserializeJSON(getHttpRequestData().content);
saved = false;
for (attempt = 1; attempt <= 5 && !saved; attempt++) {
	seen = application.budget.snapshot();
	saved = application.budget.commit(seen.revision, seen.spent + body.amount);
}
if (!saved) throw(message = "The budget keeps changing");
cfcontent(type = "application/json");
writeOutput(serializeJSON({ "saved": true }));
</cfscript>
