<cfscript>
size = 0; problems = 0;
for (i = 1; i <= 5000; i++) {
	fields = [new Field("title", true), new NumberField(name = "qty", highest = 50), new MoneyField(name = "price", highest = 900, mandatory = true)];
	posted = {title: i % 6 ? "Thing #i#" : "", qty: i % 70, price: i % 9 ? i % 1000 : "free"};
	for (f in fields) { f.setValue(posted[f.getName()]); problems += f.errors().len(); size += f.render().len(); }
}
writeOutput(size & " " & problems);
</cfscript>
