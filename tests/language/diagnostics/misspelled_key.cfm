<!--- cfmini: exit=1 ---><cfscript>
order = { quantity: 2 };
writeOutput(order.quantiy);
</cfscript>
