<cfscript>
application.gate = { active: 0, served: 0, refused: 0 };
</cfscript>
