<cfscript>
application.slips = new Slips();
application.books = {};
for (i = 1; i <= 2500; i++) application.books["B#i#"] = { pages: 100 + i % 300, rare: i % 11 == 0 };
</cfscript>
