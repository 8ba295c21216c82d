<cfscript>
if (application.busy.get()) {
	cfheader(statuscode = 503);
	writeOutput("Restocking is under way");
	abort;
}
application.busy.set(true);
try {
	arrived = application.waiting[form.delivery];
	application.shelf += arrived;
	application.waiting[form.delivery] = 0;
} finally {
	application.busy.set(false);
}
writeOutput("Restocked");
</cfscript>
