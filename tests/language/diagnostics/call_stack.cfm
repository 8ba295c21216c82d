<!--- cfmini: exit=1 ---><cfscript>
function price(required numeric amount) { return amount / 0; }
function total(items) { return items.map((item) => price(item)); }
total([1]);
</cfscript>
