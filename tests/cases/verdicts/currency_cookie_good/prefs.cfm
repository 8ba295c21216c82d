<cfscript>
if (structKeyExists(form, "remember") && structKeyExists(cookie, "region")) {
	cfcookie(name = "currency", value = application.money.currencyFor(cookie.region));
}
writeOutput("Preferences saved");
</cfscript>
