<cfset booked = false>
<cftransaction>
	<cflock name="ferry" timeout="10">
		<cfquery name="sold">SELECT COUNT(*) AS n FROM berth</cfquery>
		<cfif sold.n LT 2>
			<cfquery>INSERT INTO berth VALUES (<cfqueryparam value="#url.car#">)</cfquery>
			<cfset booked = true>
		</cfif>
	</cflock>
</cftransaction>
<cfoutput>#booked ? "Booked" : "Full"#</cfoutput>
