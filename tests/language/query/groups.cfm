<cfset q = queryNew("id,kind", "integer,varchar", [[1, "a"], [2, "A"], [3, "b"], [4, "01"], [5, "1"]])>
<cfset other = queryNew("z", "", [[9]])>
<cffunction name="mark"><cfoutput>*</cfoutput></cffunction>
compared as values: <cfoutput query="q" group="kind">(<cfoutput>#id#</cfoutput>)</cfoutput>
compared as text: <cfoutput query="q" group="kind" groupCaseSensitive="true">(<cfoutput>#id#</cfoutput>)</cfoutput>
inner groups: <cfoutput query="q" group="kind">(<cfoutput group="kind">#id#,</cfoutput>)</cfoutput>
whole last group: <cfoutput query="q" group="kind" maxRows="1">(<cfoutput>#id#</cfoutput>)</cfoutput>
negative counts: <cfoutput query="q" maxRows="-1">#id#</cfoutput><cfloop query="q" endRow="-1">x</cfloop>.
cfoutput in cfloop: <cfloop query="q" group="kind"><cfoutput>#id#(<cfloop>#id#</cfloop>)</cfoutput></cfloop>
in a function: <cfoutput query="q" group="kind">(#mark()#)</cfoutput>
in an include: <cfoutput query="q" group="kind">(<cfinclude template="_row.cfm">)</cfoutput>
past another query: <cfoutput query="q" group="kind">(<cfloop query="other"><cfoutput>#id##z#</cfoutput></cfloop>)</cfoutput>
without a group: <cfoutput query="q" maxRows="3">(<cfoutput>#id#</cfoutput>)</cfoutput>
