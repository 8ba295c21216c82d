<cflock name="stock" type="readonly" timeout="10">
	<cfset books = application.warehouse.books()>
</cflock>
<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>The mug shop</title>
<link rel="stylesheet" href="shop.css">
<link rel="icon" href="data:,">
<script src="shop.js" defer></script>

<h1>The mug shop</h1>
<p>Every sale should take one mug off the stock. Send a crowd to each checkout and see if it does.</p>

<cfoutput>
<cfloop list="unlocked,locked" item="kind">
	<form method="post" action="checkout_#kind#.cfm" id="#kind#">
		<h2>The #kind# checkout</h2>
		<button name="browsing">Buy one mug</button>
		<button type="button" class="crowd">Send 200 shoppers</button>
		<output></output>
		<pre>wrk -t1 -c32 -d3 http://#encodeForHTML(cgi.http_host & getDirectoryFromPath(cgi.script_name))#checkout_#kind#.cfm</pre>
	</form>
</cfloop>

<form method="post" action="restock.cfm" id="restock">
	<h2>Both checkouts together, since the last restock</h2>
	<dl>
		<div><dt>In stock</dt><dd id="stock">#books.stock#</dd></div>
		<div><dt>Sold</dt><dd id="sold">#books.sold#</dd></div>
		<div><dt>Lost updates</dt><dd id="lost">#books.lost#</dd></div>
	</dl>
	<button>Restock</button>
	<output></output>
</form>
</cfoutput>
</html>
