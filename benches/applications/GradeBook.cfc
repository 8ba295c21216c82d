<cfcomponent output="false">
<cfset variables.marks = structNew()>
<cffunction name="record" returntype="void" output="false">
	<cfargument name="student" type="string" required="true"><cfargument name="score" type="numeric" required="true"><cfargument name="late" type="boolean" default="false">
	<cfif NOT structKeyExists(variables.marks, arguments.student)><cfset variables.marks[arguments.student] = arrayNew(1)></cfif>
	<cfset arrayAppend(variables.marks[arguments.student], adjust(argumentCollection=arguments))>
</cffunction>
<cffunction name="adjust" access="private" returntype="numeric" output="false">
	<cfargument name="score" type="numeric"><cfargument name="late" type="boolean">
	<cfif arguments.late><cfreturn max(0, arguments.score - 10)></cfif>
	<cfreturn arguments.score>
</cffunction>
<cffunction name="letter" returntype="string" output="false">
	<cfargument name="student" type="string" required="true">
	<cfset local.own = variables.marks[arguments.student]>
	<cfset local.mean = (arraySum(local.own) - arrayMin(local.own)) \ (arrayLen(local.own) - 1)>
	<cfif local.mean GTE 75><cfreturn "A"><cfelseif local.mean GTE 70><cfreturn "B"><cfelseif local.mean GTE 65><cfreturn "C"></cfif>
	<cfreturn "D">
</cffunction>
</cfcomponent>
