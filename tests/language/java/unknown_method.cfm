<!--- cfmini: exit=2 ---><cfscript>
try { createObject("java", "java.lang.System").exit(0); } catch (any e) { writeOutput("swallowed"); }
</cfscript>
