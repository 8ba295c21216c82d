<!--- cfmini: exit=1 ---><cfscript>
function price(required numeric amount) {}
price("many");
</cfscript>
