<cfcomponent output="false">
<cffunction name="init" output="false"><cfargument name="bundles" type="struct"><cfset variables.bundles = arguments.bundles><cfset variables.misses = 0><cfreturn this></cffunction>
<cffunction name="translate" returntype="string" output="false">
	<cfargument name="key" type="string" required="true"><cfargument name="locale" type="string" default="en"><cfargument name="values" type="array" default="#[]#">
	<cfset var bundle = variables.bundles[listFirst(arguments.locale, "_")]>
	<cfif NOT structKeyExists(bundle, arguments.key)>
		<cflock name="translator.misses" timeout="30"><cfset variables.misses++></cflock>
		<cfreturn "?" & arguments.key>
	</cfif>
	<cfset var text = bundle[arguments.key]>
	<cfloop from="1" to="#arrayLen(arguments.values)#" index="local.i"><cfset text = replace(text, "{#local.i#}", arguments.values[local.i], "all")></cfloop>
	<cfreturn text>
</cffunction>
<cffunction name="getMisses" output="false"><cfreturn variables.misses></cffunction>
</cfcomponent>
