<cfscript>
	writeOutput(arrayPop(application.vouchers));
</cfscript>
