<cfscript>
totals = queryExecute("
    SELECT stok, (SELECT COUNT(*) FROM jualan) AS sold, (SELECT COUNT(*) FROM pesanan) AS orders
    FROM produk WHERE id = 1
");
writeOutput("stock=" & totals.stok & " sold=" & totals.sold & " orders=" & totals.orders);
</cfscript>
