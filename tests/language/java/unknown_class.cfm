<!--- cfmini: exit=2 ---><cfscript>
try { createObject("java", "java.io.File"); } catch (any e) { writeOutput("swallowed"); }
</cfscript>
