<!--- cfmini: --seed 1 --->
<cfscript>
// Until its `var` is reached, the name is that of a shared variable, which must never be seen missing.
trail = "";
function mark(own) { if (own) var trail = ""; trail &= "x"; }
thread name="writer" { for (turn = 1; turn <= 200; turn++) mark(false); }
missed = 0;
for (look = 1; look <= 400; look++) if (isNull(variables.trail)) missed++;
threadJoin();
writeOutput("#missed# #len(trail)#");
</cfscript>
