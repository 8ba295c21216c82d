<cfscript>
lock name="buffer" timeout="10" { arrayAppend(application.buffer, "banner"); }
thread name="flush" {
	lock name="buffer" type="readonly" timeout="10" { local.batch = duplicate(application.buffer); }
	lock name="store" timeout="10" { application.stored += arrayLen(local.batch); }
	lock name="buffer" timeout="10" { application.buffer = []; }
}
writeOutput("Noted");
</cfscript>
