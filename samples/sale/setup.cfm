<!--- Makes the tables afresh, with one item in stock unless ?stock= says otherwise. --->
<cfparam name="url.stock" type="integer" default="1">
<cfscript>
for (table in ["produk", "jualan", "pesanan"]) {
    queryExecute("DROP TABLE IF EXISTS " & table);
}
queryExecute("CREATE TABLE produk (id INTEGER PRIMARY KEY, stok INTEGER NOT NULL)");
queryExecute("CREATE TABLE jualan (produk INTEGER NOT NULL)");
queryExecute("CREATE TABLE pesanan (token VARCHAR(64) NOT NULL UNIQUE)");
queryExecute("INSERT INTO produk (id, stok) VALUES (1, ?)", [{ value: url.stock, cfsqltype: "integer" }]);
</cfscript>
