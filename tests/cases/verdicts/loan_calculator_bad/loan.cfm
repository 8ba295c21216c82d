<cfscript>
calculator = application.calculator;
calculator.setPrincipal(url.principal);
calculator.setMonths(url.months);
writeOutput("#calculator.instalment() + application.fee# a month");
</cfscript>
