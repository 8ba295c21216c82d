<cflock name="stock" type="readonly" timeout="10">
	<cfset books = application.warehouse.books()>
</cflock>
<cfheader name="Cache-Control" value="no-store">
<cfcontent type="application/json"><cfoutput>#serializeJSON(books)#</cfoutput>
