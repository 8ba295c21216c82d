<cfinclude template="../show.cfm"><cfscript>
deep = {};
for (i = 1; i <= 20000; i++) deep = { next: [deep] };
show(objectEquals(deep, duplicate(deep)));
showError(() => { silent { writeDump(deep); } });
showError(() => serializeJSON(deep));
showError(() => serialize(deep));
showError(() => deserializeJSON(repeatString("[", 100000)));
application.deep = deep;
application.deep = deep = "dropped";

function enclose(inner) { return () => inner; }
chain = 0;
for (i = 1; i <= 20000; i++) chain = enclose(chain);
chain = "dropped";
show([deep, chain]);
</cfscript>
