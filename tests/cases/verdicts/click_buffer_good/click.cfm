<cfscript>
lock name="buffer" timeout="10" { arrayAppend(application.buffer, "banner"); }
thread name="flush" {
	lock name="buffer" timeout="10" {
		local.batch = application.buffer;
		application.buffer = [];
	}
	lock name="store" timeout="10" { application.stored += arrayLen(local.batch); }
}
writeOutput("Noted");
</cfscript>
