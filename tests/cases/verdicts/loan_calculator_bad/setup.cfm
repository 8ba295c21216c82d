<cfscript>
application.calculator = new Calculator();
application.fee = 4;
</cfscript>
