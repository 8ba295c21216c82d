<cffunction name="charge" output="false">
	<cfargument name="id" type="numeric"><cfargument name="attempt" type="numeric">
	<cfif arguments.id MOD 19 EQ 0><cfthrow type="Card.Declined" message="Declined #arguments.id#" errorcode="51"></cfif>
	<cfif (arguments.id + arguments.attempt) MOD 5 EQ 0><cfthrow type="Gateway.Busy" message="Try again"></cfif>
	<cfreturn {ref="TX" & arguments.id, cents=arguments.id MOD 800}>
</cffunction>
<cffunction name="pay" output="false">
	<cfargument name="id" type="numeric">
	<cfloop from="1" to="3" index="local.n">
		<cftry>
			<cfreturn charge(arguments.id, local.n)>
			<cfcatch type="Gateway.Busy"><cfset variables.retries++><cfif arguments.id MOD 4 EQ 0><cfrethrow></cfif></cfcatch>
		</cftry>
	</cfloop>
</cffunction>
<cfset retries = 0><cfset paid = 0><cfset failures = 0>
<cfloop from="1" to="20000" index="i">
	<cftry>
		<cfset paid += pay(i).cents>
		<cfcatch type="Card.Declined"><cfset failures += cfcatch.errorCode></cfcatch>
		<cfcatch type="any"><cfset failures += len(cfcatch.type)></cfcatch>
	</cftry>
</cfloop>
<cfoutput>#paid# #retries# #failures#</cfoutput>
