<cfscript>
application.running = false;
application.paid = {};
application.balances = { ada: 1000, ben: 400 };
</cfscript>
