<cfscript>
beaten = false;
do {
	best = application.best.get();
	if (best >= url.points) break;
	beaten = application.best.compareAndSet(javaCast("int", best), javaCast("int", url.points));
} while (!beaten);
writeOutput(beaten ? "A new record" : "Well played");
</cfscript>
