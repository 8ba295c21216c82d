<cfscript>
gate = application.gate;
lock name="gate" timeout="10" {
	admitted = gate.active < 2;
	if (admitted) gate.active++;
	else gate.refused++;
}
if (!admitted) {
	cfheader(statuscode = 429);
	cfheader(name = "Retry-After", value = "2");
	writeOutput("Slow down");
	abort;
}
writeOutput("Results for #url.q#");
lock name="gate" timeout="10" {
	gate.active--;
	gate.served++;
}
</cfscript>
