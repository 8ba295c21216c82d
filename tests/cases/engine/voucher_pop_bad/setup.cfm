<cfscript>
	application.vouchers = ["A1", "B2", "C3"];
</cfscript>
