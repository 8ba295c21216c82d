<cfscript>
application.shifts = { ada: "early", ben: "late", cy: "night" };
</cfscript>
