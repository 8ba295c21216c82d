<cfinclude template="../show.cfm"><cfscript>
ring = { name: "ring", links: [] };
ring.links.append(ring);
copy = duplicate(ring);
show([copy.links[1] === copy, copy === ring, objectEquals(ring, copy)]);
show(serializeJSON(ring));
writeDump(var = ring, format = "text");
</cfscript>
