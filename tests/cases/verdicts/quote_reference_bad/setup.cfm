<cfscript>
application.lastQuote = 500;
application.prices = [];
for (i = 1; i <= 2500; i++) arrayAppend(application.prices, { sku: "P#i#", net: i % 40 + 1, taxed: i % 3 == 0 });
</cfscript>
