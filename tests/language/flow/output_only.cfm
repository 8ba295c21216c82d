<cffunction name="plain">plain</cffunction>
<cffunction name="loud" output="true">loud#1#<cfoutput>!</cfoutput></cffunction>
<cfsetting enableCFOutputOnly="true">
dropped <cfinclude template="_text.cfm"> <cfset plain()> <cfset loud()>
<cfoutput>
<cfinclude template="_text.cfm"> #plain()# #loud()#
</cfoutput>
<cftry><cfoutput><cfthrow message="out"></cfoutput><cfcatch>dropped</cfcatch></cftry>
