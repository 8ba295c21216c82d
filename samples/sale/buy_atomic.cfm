<!--- Right on any number of servers: one statement both tests the stock and takes from it. --->
<cfscript>
transaction {
    queryExecute("UPDATE produk SET stok = stok - 1 WHERE id = 1 AND stok > 0", [], { result: "taken" });
    if (taken.recordCount == 1) {
        queryExecute("INSERT INTO jualan (produk) VALUES (1)");
    }
}
writeOutput(taken.recordCount == 1 ? "sold" : "sold out");
</cfscript>
