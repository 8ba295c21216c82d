<cfscript>
net = 0;
for (item in application.prices) net += item.net;
lock name="quotes" timeout="10" {
	application.lastQuote++;
	reference = application.lastQuote;
}
taxed = 0;
for (item in application.prices) if (item.taxed) taxed++;
writeOutput("Quote #reference#: #net# net, #taxed# taxed lines");
</cfscript>
