<cfscript>
began = getTickCount();
sleep(url.ms); // Stands for the rendering.
took = getTickCount() - began;
account = application.usage[url.customer];
lock name="usage" type="readonly" timeout="10" { soFar = account.renderMs; }
lock name="usage" timeout="10" {
	account.renderMs = soFar + took;
	account.lastJob = now();
}
writeOutput("Rendered in #took# ms");
</cfscript>
