<cfinclude template="../show.cfm"><cfscript>
function people() { return queryNew("name", "varchar", [["Ann"], ["Bo"], ["Cy"]]); }

// Only a tag makes variables of the columns.
name = "page";
q = people();
seen = [];
for (row in q) seen.append(name & "/" & q.name);
show(seen);
show(q.reduce(function(all, row) { return all & name & "/" & q.name & " "; }, ""));
seen = [];
loop query=q endRow=1 { for (row in q) seen.append(name); }
show(seen);

// Rows that go or come meanwhile.
q = people(); seen = [];
loop query=q { if (name == "Ann") queryDeleteRow(q, 3); seen.append(name); }
show(seen);
q = people(); seen = [];
q.each(function(row, number) { if (number == 1) queryDeleteRow(q, 3); seen.append(row.name); });
show(seen);
q = people(); seen = [];
for (row in q) { if (row.name == "Ann") queryAddRow(q, { name: "Di" }); seen.append(row.name); }
show(seen);

for (key in ["name", "recordCount", "currentRow", "columnList", "age"]) {
    show([structKeyExists(q, key), queryColumnExists(q, key)]);
}
</cfscript>
