<cfscript>
// Lucee has these only in an extension, so the output is that of OWASP's ESAPI 2.2.3.1, which it calls.
include "../show.cfm";

text = "<a b='c'>&é-_,.€" & chr(1);
writeOutput(encodeForHTML(text) & chr(10));
writeOutput(encodeForHTMLAttribute(text) & chr(10));
writeOutput(encodeForJavaScript(text) & chr(10));
writeOutput(encodeForURL(text) & chr(10));
writeOutput(encodeForXML("<a b>") & encodeForXMLAttribute(" ") & chr(10));
writeOutput(encodeForCSS("##a;b") & chr(10));
show(esapiEncode("html", text) == encodeForHTML(text));
show(decodeFromURL(encodeForURL(text)) == text);
writeOutput(encodeForXML(chr(9) & "😀") & encodeForJavaScript("😀") & encodeForCSS("😀") & encodeForHTML("😀") & chr(10));
writeOutput(encodeForLDAP("a*(b)\") & " " & encodeForDN("##a,b+c ") & " " & encodeForXPath("a' <b") & chr(10));
writeOutput(decodeForHTML("&lt;b&gt &amp;lt; &##65;&##x42 &foo; & &notin;") & chr(10));
writeOutput("<a>", "html");
</cfscript>
