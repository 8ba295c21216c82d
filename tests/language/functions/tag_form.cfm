<cffunction name="quiet" output="false" returntype="string">
    <cfargument name="who" type="string" default="world">
    dropped <cfset writeOutput("too")>
    <cfreturn "hello " & arguments.who>
</cffunction>
<cffunction name="loud" output="true"><cfargument name="n">[#n#]</cffunction>
<cffunction name="sum" output="false">
    <cfset var total = 0>
    <cfloop from="1" to="4" index="local.i"><cfset total += i></cfloop>
    <cfinclude template="_doubles_total.cfm">
    <cfreturn total>
</cffunction>
<cfoutput>#quiet()# #quiet(who = "you")# #loud(3)# #sum()# #isDefined("i")#</cfoutput>
