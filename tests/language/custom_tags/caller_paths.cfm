<cfinclude template="../show.cfm">
<cffunction name="receive" output="false">
    <cfset var declared = 0>
    <cf_give name="declared" value="1">
    <cf_give name="plain" value="4">
    <cfreturn [declared, variables.plain, request.given, structKeyExists(variables, "declared")]>
</cffunction>
<cfset show(receive())>
