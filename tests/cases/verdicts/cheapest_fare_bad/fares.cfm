<cfscript>
request.best = 9999;
fares = { coach: 48, rail: 35, air: 90 };
for (carrier in ["coach", "rail", "air"]) {
	thread name="#carrier#" fare="#fares[carrier]#" {
		if (attributes.fare < request.best) {
			lock name="best" timeout="10" {
				request.best = attributes.fare;
			}
		}
	}
}
thread action="join" name="coach,rail,air" throwOnError=true;
writeOutput("From #request.best#");
</cfscript>
