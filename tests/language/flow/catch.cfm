<cfscript>
function say(text) { writeOutput(text & chr(10)); }
function tidy() { try { return "result"; } finally { say("finally"); } }
try { throw(type = "shop.stock.empty", message = "m", detail = "d", errorCode = 4, extendedInfo = "x"); }
catch (any e) { say("any"); }
catch (shop.stock e) { say(e.type & e.message & e.detail & e.errorCode & e.extendedInfo & e.tagContext[1].line); }
say(isDefined("e"));
try {
    try { throw "inner"; } catch (database e) { say("wrong"); } catch (application e) { rethrow; } finally { say("first"); }
} catch (any e) { say(e.message); }
try {
    try { throw(type = "kept", message = "again"); } catch (any e) { throw(object = e); }
} catch (kept e) { say(e.message); }
say(tidy());
for (i = 1; i <= 2; i++) { try { continue; } finally { say(i); } }
</cfscript>
<cftry><cfthrow type="outer" message="one"><cfcatch><cftry><cfthrow message="two"><cfcatch></cfcatch></cftry><cfoutput>#cfcatch.message#</cfoutput></cfcatch><cffinally>!</cffinally></cftry>
