<cfinclude template="../show.cfm"><cfscript>
rows = queryNew("a,b,c,d", "integer,varchar,bit,date", [["1", 2, "yes", "2020-01-02"]]);
rows.addRow();
show([rows.columnData("a"), rows.columnData("b"), rows.columnData("c"), rows.columnData("d"), rows.a]);
show([serialize(rows), rows.getRowCount()]);
</cfscript>
