<cfscript>
// Lucee has these only in an extension, so the output is what OWASP's ESAPI documents.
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
</cfscript>
