<cfscript>
began = getTickCount();
sleep(url.ms); // Stands for the rendering.
took = getTickCount() - began;
account = application.usage[url.customer];
lock name="usage" timeout="10" {
	soFar = account.renderMs;
	account.renderMs = soFar + took;
	account.lastJob = now();
}
writeOutput("Rendered in #took# ms");
</cfscript>
