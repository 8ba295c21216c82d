<cfscript>
	writeOutput(arrayToList(application.vouchers));
</cfscript>
