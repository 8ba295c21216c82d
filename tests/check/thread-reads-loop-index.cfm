<cfset limit = 3>
<cfloop from="1" to="3" index="i">
    <cfset item = items[i]>
    <cfthread name="late#i#">
        <cfset work(i)> <!--- warning --->
        <cfset work(variables.item, limit)> <!--- warning --->
    </cfthread>
    <cfthread name="passed#i#" i="#i#">
        <cfset work(i, attributes.i)>
    </cfthread>
    <cfthread name="own#i#">
        <cfloop from="1" to="2" index="i"><cfset work(i)></cfloop>
    </cfthread>
</cfloop>
<cfloop from="1" to="3" index="n">
    <cfthread name="joined#n#"><cfset work(n)></cfthread>
    <cfthread action="join" name="joined#n#" />
</cfloop>
