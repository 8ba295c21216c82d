<cfscript>
bought = false;
while (!bought) {
	remaining = application.tickets.get();
	if (remaining < url.count) break;
	bought = application.tickets.compareAndSet(javaCast("long", remaining), javaCast("long", remaining - url.count));
}
writeOutput(bought ? "Good luck" : "Not enough tickets");
</cfscript>
