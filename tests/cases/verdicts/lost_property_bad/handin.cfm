<cfscript>
queryExecute("INSERT INTO property (item) VALUES (:i)", { i: form.item }, { result: "made" });
id = queryExecute("SELECT MAX(id) AS id FROM property").id;
queryExecute("UPDATE property SET shelved = 1 WHERE id = :id", { id: id });
row = queryExecute("SELECT item FROM property WHERE id = :id", { id: id });
writeOutput("Receipt #id#: one #row.item#");
</cfscript>
