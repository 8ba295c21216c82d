<!--- Right on any number of servers: FOR UPDATE locks the row until the transaction ends. --->
<cftransaction>
    <cfquery name="produk">
        SELECT stok FROM produk WHERE id = 1 FOR UPDATE
    </cfquery>
    <cfif produk.stok GT 0>
        <cfquery>
            UPDATE produk
            SET stok = <cfqueryparam value="#produk.stok - 1#" cfsqltype="cf_sql_integer">
            WHERE id = 1
        </cfquery>
        <cfquery>INSERT INTO jualan (produk) VALUES (1)</cfquery>
    </cfif>
</cftransaction>
<cfoutput>#produk.stok GT 0 ? "sold" : "sold out"#</cfoutput>
