<!--- cfmini: exit=2 ---><cfscript>
function rate() cachedWithin="request" { return 1; }
rate();
</cfscript>
