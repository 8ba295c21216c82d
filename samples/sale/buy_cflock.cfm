<!--- Right on one server. A second server has its own locks, so both can sell the last item. --->
<cfscript>
lock name="stok-1" type="exclusive" timeout="10" {
    produk = queryExecute("SELECT stok FROM produk WHERE id = 1");
    if (produk.stok > 0) {
        queryExecute("UPDATE produk SET stok = ? WHERE id = 1", [produk.stok - 1]);
        queryExecute("INSERT INTO jualan (produk) VALUES (1)");
        writeOutput("sold");
    } else {
        writeOutput("sold out");
    }
}
</cfscript>
