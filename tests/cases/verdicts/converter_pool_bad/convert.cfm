<cfscript>
slot = application.pool.borrow();
converted = application.pool.convert(slot, url.text);
application.pool.giveBack(slot);
writeOutput(converted);
</cfscript>
