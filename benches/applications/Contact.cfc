<cfcomponent accessors="true" output="false">
<cfproperty name="firstName" type="string" default=""><cfproperty name="lastName" type="string" default=""><cfproperty name="email" type="string" default=""><cfproperty name="score" type="numeric" default="0">
<cffunction name="setEmail" output="false"><cfargument name="email"><cfset variables.email = lCase(trim(arguments.email))><cfreturn this></cffunction>
<cffunction name="populate" output="false">
	<cfargument name="data" type="struct" required="true">
	<cfloop collection="#arguments.data#" item="local.key">
		<cfif structKeyExists(this, "set" & local.key)><cfset invoke(this, "set" & local.key, [arguments.data[local.key]])></cfif>
	</cfloop>
	<cfreturn this>
</cffunction>
<cffunction name="getMemento" returntype="struct" output="false">
	<cfargument name="fields" default="firstName,lastName,email,score">
	<cfset var result = {}>
	<cfloop list="#arguments.fields#" index="local.f"><cfif isDefined("variables.#local.f#")><cfset result[local.f] = variables[local.f]></cfif></cfloop>
	<cfreturn result>
</cffunction>
</cfcomponent>
