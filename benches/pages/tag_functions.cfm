<cffunction name="discount" returntype="numeric" output="false">
    <cfargument name="price" type="numeric" required="true">
    <cfargument name="member" type="boolean" default="false">
    <cfset var local = {}>
    <cfset local.rate = 0>
    <cfif arguments.member AND arguments.price GT 50>
        <cfset local.rate = 10>
    <cfelseif arguments.price GT 80>
        <cfset local.rate = 5>
    </cfif>
    <cfreturn arguments.price * (100 - local.rate)>
</cffunction>
<cffunction name="basket" returntype="numeric" output="false">
    <cfargument name="size" type="numeric" required="true">
    <cfset local.total = 0>
    <cfloop from="1" to="#arguments.size#" index="local.i">
        <cfif local.i MOD 3 EQ 0>
            <cfset local.total = local.total + discount(price = local.i MOD 100, member = true)>
        <cfelse>
            <cfset local.total = local.total + discount(local.i MOD 100)>
        </cfif>
    </cfloop>
    <cfreturn local.total>
</cffunction>
<cfoutput>#basket(400000)#</cfoutput>
