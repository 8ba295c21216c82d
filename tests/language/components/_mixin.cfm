<cfscript>
function count() { return variables.issued; }
</cfscript>
