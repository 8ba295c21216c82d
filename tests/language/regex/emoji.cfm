<cfinclude template="../show.cfm"><cfscript>
// Unlike on Lucee, where the `re` functions would match each half.
text = "a😀b";
show(reMatch(".", text));
show(reReplace(text, "[^a-z]", "_"));
show([reFind("[^a-z]", text, 1, true).len, reFind("b", text)]);
show(text.replaceAll(".", "*"));
</cfscript>
