<cfscript>
// Here Lucee loses text or gives a wrong answer, and cfmini does not follow it.
include "../show.cfm";

show(chr(128512) == "😀");
show(wrap("a#chr(10)#b#chr(10)#c", 5));
show(listDeleteAt("a,,b", 2, ",", true));
show(randRange(-2, -2));
show(numberFormat(0.1, "0.00000000000000"));
show(deserializeJSON(chr(65279) & "[1]"));
</cfscript>
