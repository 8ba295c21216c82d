<cfinclude template="support.cfm"><cfsilent>
<cfscript>
fresh("notes", "id INTEGER PRIMARY KEY, note VARCHAR(80)");
nasty = "it's \' OR 1=1 -- ? :x";
function same(text) { return text; }
</cfscript>
<cfquery name="nothing">INSERT INTO notes VALUES (1, '#nasty#')</cfquery>
<cfquery>INSERT INTO notes VALUES (2, '#same(nasty)#')</cfquery>
<cfquery>INSERT INTO notes VALUES (3, '#same("it''s")#')</cfquery>
<cfquery>
    INSERT INTO notes VALUES
    <cfloop from="4" to="5" index="id">
        <cfif id GT 4>,</cfif>
        (<cfqueryparam value="#id#" cfsqltype="cf_sql_integer">, <cfqueryparam value="#nasty#" null="#id EQ 5#">)
    </cfloop>
</cfquery>
<cfquery name="all">SELECT note FROM notes ORDER BY id</cfquery>

<cfset clause = "note = 'it''s'">
<cfquery name="preserved">SELECT id FROM notes WHERE #preserveSingleQuotes(clause)#</cfquery>
<cfquery name="built">SELECT id FROM notes WHERE #same(clause)#</cfquery>
<cfquery name="qualified">SELECT id FROM notes WHERE note IN (#listQualify("a,it's", "'")#)</cfquery>
<cfquery name="quoted">SELECT id FROM notes WHERE note IN (#quotedValueList(all.note)#) ORDER BY id</cfquery>
<cfquery name="named" params="#{ low: 1 }#">
    SELECT id FROM notes WHERE id > :low AND id IN (<cfqueryparam value="1,2,3" list="true">) ORDER BY id
</cfquery>
<cfsavecontent variable="looped"><cfoutput query="named">#currentRow#:#id# </cfoutput></cfsavecontent>
</cfsilent><cfscript>
say("no query from an insert", isNull(nothing));
say("notes", all);
for (name in ["preserved", "built", "qualified", "quoted"]) {
    say(name, queryColumnData(variables[name], "id"));
}
say("looped", trim(looped));
query name="script" { echo("SELECT note FROM notes WHERE id = "); queryparam value=3; }
say("script", script.note);
say("outside", failure(() => { queryparam value=1; }).message);
</cfscript>