<cfscript>
application.raised = 0;
application.debug = { donor: "", amount: 0 };
</cfscript>
