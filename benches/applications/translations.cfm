<cfscript>
bundles = {en: {}, de: {}, es: {}};
for (k = 1; k <= 49; k++) { bundles.en["msg#k#"] = "Hello {1}, you have {2} items"; bundles.de["msg#k#"] = "Grüß dich {1}, du hast {2} Stück"; bundles.es["msg#k#"] = "¡Hola {1}! Tienes {2} artículos"; }
application.i18n = new Translator(bundles);
locales = ["en_US", "en_GB", "de_DE", "de_AT", "es_MX"];
for (loc in locales) thread name=loc loc=loc {
	var size = 0;
	for (var i = 1; i <= 12000; i++) size += len(application.i18n.translate("msg" & i % 50, attributes.loc, ["Kim", i]));
	thread.size = size;
}
thread action="join" name=locales.toList();
total = 0;
for (loc in locales) total += cfthread[loc].size;
writeOutput(total & " " & application.i18n.getMisses());
</cfscript>
