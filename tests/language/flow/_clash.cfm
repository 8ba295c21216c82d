<cfscript>function trim(text) { return text; }</cfscript>
