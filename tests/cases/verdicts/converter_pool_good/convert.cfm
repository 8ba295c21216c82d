<cfscript>
slot = application.pool.borrow();
if (slot == "") {
	cfheader(statuscode = 503);
	cfheader(name = "Retry-After", value = "1");
	abort;
}
converted = application.pool.convert(slot, url.text);
application.pool.giveBack(slot);
writeOutput(converted);
</cfscript>
