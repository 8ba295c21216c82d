<cfinclude template="support.cfm"><cfscript>
fresh("orders", "id #key#, item VARCHAR(20) UNIQUE");
for (item in ["tea", "rice"]) {
    queryExecute("INSERT INTO orders (item) VALUES (?)", [item], { result: "made" });
    say("insert", [made.generatedKey, made.recordCount, made.sqlParameters, made.cached]);
}
queryExecute("UPDATE orders SET item = item", [], { result: "matched" });
say("an update counts the rows it matched", matched.recordCount);
queryExecute("DELETE FROM orders WHERE id = 9", [], { result: "none" });
say("delete", [none.recordCount, none.keyExists("generatedKey")]);

sql = "SELECT id, item FROM orders ORDER BY id";
say("maxRows", queryExecute(sql, [], { maxRows: 1, result: "first" }));
say("select", [first.recordCount, first.columnList, first.sql]);
say("array", queryExecute(sql, [], { returnType: "array" }));
say("struct", queryExecute(sql, [], { returnType: "struct", columnKey: "item" }));
say("empty", queryExecute("SELECT item FROM orders WHERE id = 9"));
say("one name twice", queryExecute("SELECT 1 AS n, 2 AS n"));

duplicate = failure(() => queryExecute("INSERT INTO orders (item) VALUES ('tea')"));
say("duplicate", [duplicate.type, left(duplicate.sqlState, 2), duplicate.sql]);
say("syntax", failure(() => queryExecute("SELEKT 1")).type);

queryExecute("SELECT * FROM orders");
queryExecute("ALTER TABLE orders ADD note INTEGER");
say("altered", lCase(queryExecute("SELECT * FROM orders").columnList));
</cfscript>