<cflock name="stock" type="readonly" timeout="10">
	<cfset books = application.warehouse.books()>
</cflock>
<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>The mug shop</title>
<link rel="stylesheet" href="shop.css">
<link rel="icon" href="data:,">

<h1>The mug shop</h1>
<p>Every sale should take one mug off the stock. Send a crowd to each checkout and see if it does.</p>

<cfoutput>
<dl>
	<div><dt>In stock</dt><dd id="stock">#books.stock#</dd></div>
	<div><dt>Sold</dt><dd id="sold">#books.sold#</dd></div>
	<div class="#books.lost ? 'wrong' : 'right'#"><dt>Lost updates</dt><dd id="lost">#books.lost#</dd></div>
</dl>

<cfloop list="unlocked,locked" item="kind">
	<form method="post" action="checkout_#kind#.cfm" id="#kind#">
		<h2>The #kind# checkout</h2>
		<button name="browsing">Buy one mug</button>
		<button type="button" onclick="sendCrowd(this)">Send 200 shoppers</button>
		<pre>wrk -t1 -c32 -d3 http://#encodeForHTML(cgi.http_host & getDirectoryFromPath(cgi.script_name))#checkout_#kind#.cfm</pre>
	</form>
</cfloop>
</cfoutput>

<form method="post" action="restock.cfm" id="restock"><button>Start again</button></form>

<script>
	async function sendCrowd(button) {
		button.disabled = true;
		const shop = () => fetch(button.form.action, { method: "POST" });
		await Promise.allSettled(Array.from({ length: 200 }, shop));
		location.reload();
	}
</script>
</html>
