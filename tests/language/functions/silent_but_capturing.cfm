<cffunction name="card" output="false">
    dropped
    <cfloop list="a,b" index="local.letter">
        <cfif letter EQ "b">
            <cfsavecontent variable="local.kept">[<cfloop from="1" to="2" index="local.i"> <cfoutput>#letter##i#</cfoutput></cfloop> ]</cfsavecontent>
        </cfif>
    </cfloop>
    <cfreturn kept>
</cffunction>
<cfoutput>#card()#</cfoutput>
