<cfscript>
cfheader(name = "Content-Disposition", value = "attachment; filename=#request.tenant#-template.csv");
writeOutput("sku,quantity,price");
</cfscript>
