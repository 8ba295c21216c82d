<cfscript>
cfheader(name = "Content-Disposition", value = "attachment; filename=#application.tenant#-template.csv");
writeOutput("sku,quantity,price");
</cfscript>
