<!--- cfmini: exit=2 ---><cfscript>
runAsync(() => fileWrite("x", "y"));
</cfscript>
