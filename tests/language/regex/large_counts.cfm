<cfprocessingdirective pageEncoding="utf-8"><cfinclude template="../show.cfm"><cfscript>
show(reFind("^\w{1,255}$", "café"));
show([reFind("^\w{1,300}$", repeatString("é", 300)), reFind("^\w{1,300}$", repeatString("é", 301))]);
show(reFind("^[[:alpha:]]{400}$", repeatString("é", 400)));
show(reFind("^[\w.-]{1,64}@(\w{1,63}\.){1,127}\w{2,63}$", "zoé@mail.café.fr"));
show(reFind("^.{1,100000}$", "cafe"));
show(reReplace("café noir", "(\w{1,255}) (\w{1,255})", "\2 \1"));
show(reMatchNoCase("\w{2,300}?", "CAFÉ"));
show(["café".matches("(?i)\p{L}{1,1000}"), isValid("regex", "café", "\w{1,255}")]);
</cfscript>
