<cfinclude template="../show.cfm"><cfscript>
holder = {};
holder.text = holder?.text & "a";
holder.list = listAppend(holder?.list, "b");
missing.text = missing?.text & "c";
show([holder.text, holder.list, missing.text]);

rows = queryNew("name");
queryAddRow(rows, 3);
rows.name[1] &= "a";
rows.name[2] = rows.name[2] & "b";
rows["name"][3] = listAppend(rows["name"][3], "c");
show(valueList(rows.name));
try { rows.name[5] &= "d"; } catch (any e) { show("refused"); }
holes = [];
holes[2] = "b";
showErrorType(() => { holes[1] &= "a"; });

byNumber = { 1: "a" };
before = byNumber[1];
byNumber[1] &= "b";
byNumber[1] = byNumber[1] & "c";
show([before, byNumber]);
</cfscript>
