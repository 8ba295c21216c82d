<cfscript>
	lock name="vouchers" type="exclusive" timeout="5" {
		writeOutput(arrayPop(application.vouchers));
	}
</cfscript>
