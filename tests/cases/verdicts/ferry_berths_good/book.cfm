<cfset booked = false>
<cflock name="ferry" timeout="10">
	<cftransaction>
		<cfquery name="sold">SELECT COUNT(*) AS n FROM berth</cfquery>
		<cfif sold.n LT 2>
			<cfquery>INSERT INTO berth VALUES (<cfqueryparam value="#url.car#">)</cfquery>
			<cfset booked = true>
		</cfif>
	</cftransaction>
</cflock>
<cfoutput>#booked ? "Booked" : "Full"#</cfoutput>
