<cfinclude template="../show.cfm"><cfscript>
for (text in ["1,234.5", "1.2.3", "abc", "", "1e3", "1E3", " 12 ", "12abc", "1,2,3", "+3", "-3", "1 000", ",1", "1.2,3"]) {
    show([text, lsIsNumeric(text) ? lsParseNumber(text) : "no"]);
}
for (text in ["$1,234.50", "12", "($3.00)", "-$3", "USD 3", "x", "3$", "$-3", ""]) {
    show([text, lsIsCurrency(text) ? lsParseCurrency(text) : "no"]);
}
showErrorType(() => lsParseNumber("12abc"));
showErrorType(() => lsParseCurrency("x"));
show([lsEuroCurrencyFormat(1234.5), lsCurrencyFormat(-2, "local", "en_US", false), getLocaleDisplayName()]);
</cfscript>
