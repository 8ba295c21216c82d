<cfscript>
application.money = new Money();
</cfscript>
