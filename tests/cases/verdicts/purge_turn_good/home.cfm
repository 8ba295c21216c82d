<cfscript>
lock name="purge" timeout="1" throwontimeout="false" {
	sleep(1500); // Stands for a slow scan.
	for (id in structKeyArray(application.holds)) {
		if (application.holds[id].expired) {
			structDelete(application.holds, id);
			application.released++;
		}
	}
}
writeOutput("Welcome");
</cfscript>
