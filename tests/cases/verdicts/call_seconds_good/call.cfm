<cfscript>
opened = now();
sleep(url.ms); // Stands for the call.
seconds = dateDiff("s", opened, now());
lock name="desk" timeout="10" {
	application.desk.seconds = application.desk.seconds + seconds;
	application.desk.lastCall = now();
}
writeOutput("The call took #seconds# s");
</cfscript>
