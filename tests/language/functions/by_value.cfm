<cfinclude template="../show.cfm">
<cffunction name="change" output="false">
    <cfargument name="copied" passBy="value">
    <cfargument name="same">
    <cfif isNull(copied)><cfreturn "nothing"></cfif>
    <cfset copied.items.append(1)>
    <cfset same.items.append(1)>
    <cfreturn copied>
</cffunction>
<cfset first = {items: []}>
<cfset second = {items: []}>
<cfset show([change(first, second), first, second, change()])>
