<cfscript>
lock name="dishes" timeout="10" { arrayAppend(application.dishes, url.dish); }
lock name="log" timeout="10" { arrayAppend(application.log, { event: "added", dish: url.dish }); }
lock name="dishes" type="readonly" timeout="10" {
	for (dish in application.dishes) writeOutput("<li>#dish#</li>");
}
</cfscript>
