<cfscript>
lock name="interest" timeout="10" {
	busy = application.running;
	if (!busy) application.running = true;
}
if (busy) {
	cfheader(statuscode = 409);
	writeOutput("A run is in progress");
	abort;
}
try {
	if (!structKeyExists(application.paid, form.month)) {
		for (name in ["ada", "ben"]) application.balances[name] += 10;
		application.paid[form.month] = true;
	}
} finally {
	lock name="interest" timeout="10" { application.running = false; }
}
writeOutput("Interest is paid");
</cfscript>
