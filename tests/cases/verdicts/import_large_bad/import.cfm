<cfscript>
skus = [];
for (i = 1; i <= 500; i++) arrayAppend(skus, "S" & (i + url.from));
if (url.from > 0) skus[150] = "S300";
for (sku in skus) {
	
	application.stock[sku] = application.stock[sku] + 5;
	
}
writeOutput("imported");
</cfscript>
