<cfscript>
application.orders = 5;
application.stock = 20;
application.ledger = 100;
</cfscript>
