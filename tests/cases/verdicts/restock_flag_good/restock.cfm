<cfscript>
if (!application.busy.compareAndSet(false, true)) {
	cfheader(statuscode = 503);
	writeOutput("Restocking is under way");
	abort;
}
try {
	arrived = application.waiting[form.delivery];
	application.shelf += arrived;
	application.waiting[form.delivery] = 0;
} finally {
	application.busy.set(false);
}
writeOutput("Restocked");
</cfscript>
