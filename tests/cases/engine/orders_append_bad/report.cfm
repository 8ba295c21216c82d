<cfscript>
	writeOutput(listSort(valueList(application.orders.item), "text"));
</cfscript>
