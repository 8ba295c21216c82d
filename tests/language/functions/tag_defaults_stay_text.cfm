<cffunction name="defaults" output="false">
    <cfargument name="rush" type="boolean" default="no">
    <cfargument name="price" type="numeric" default="1.50">
    <cfreturn serializeJSON([rush, price])>
</cffunction><cfoutput>#trim(defaults())#</cfoutput>
