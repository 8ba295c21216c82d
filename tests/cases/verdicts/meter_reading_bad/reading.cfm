<cfscript>
lock name="meter" timeout="1" throwontimeout="false" {
	sleep(1500); // Stands for checking the tariff.
	application.units += url.units;
}
writeOutput("Saved");
</cfscript>
