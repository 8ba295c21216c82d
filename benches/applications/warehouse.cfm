<cfset application.depot = {shelves={}, picks=0}>
<cfloop from="1" to="40" index="i"><cfset application.depot.shelves["bin#i#"] = {taken=0, orders=0}></cfloop>
<cffunction name="pick" output="false">
	<cfargument name="bin" type="string"><cfargument name="qty" type="numeric">
	<cflock name="depot" type="readonly" timeout="30">
		<cflock name="depot-#arguments.bin#" type="exclusive" timeout="30">
			<cfset local.shelf = application.depot.shelves[arguments.bin]>
			<cfset local.shelf.taken += arguments.qty><cfset local.shelf.orders++>
		</cflock>
	</cflock>
</cffunction>
<cffunction name="stocktake" output="false">
	<cflock name="depot" type="exclusive" timeout="30">
		<cfloop collection="#application.depot.shelves#" item="local.bin">
			<cfset application.depot.picks += application.depot.shelves[local.bin].taken>
			<cfset application.depot.shelves[local.bin].taken = 0>
		</cfloop>
	</cflock>
</cffunction>
<cfloop from="1" to="5" index="t">
	<cfthread name="picker#t#" lane="#t#">
		<cfloop from="1" to="10000" index="local.n">
			<cfset pick("bin" & ((local.n * 3 + attributes.lane) MOD 40 + 1), local.n MOD 5 + 1)>
			<cfif local.n MOD 400 EQ 0><cfset stocktake()></cfif>
		</cfloop>
	</cfthread>
</cfloop>
<cfthread action="join" name="picker1,picker2,picker3,picker4,picker5"/>
<cfset stocktake()>
<cfoutput>#application.depot.picks# #application.depot.shelves.bin7.orders#</cfoutput>
