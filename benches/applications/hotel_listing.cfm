<cfset room = queryNew("name,kind,rate,free")>
<cfloop from="1" to="100" index="i"><cfset queryAddRow(room, {name="Room #100 + i#", kind=listGetAt("single,double,twin,suite", i MOD 4 + 1), rate=60 + i * 3, free=i MOD 3 GT 0})></cfloop>
<cfset size = 0>
<cfloop from="1" to="1600" index="view">
	<cfset current = view MOD 5 + 1><cfset nights = view MOD 7 + 1><cfset guests = view MOD 4 + 1>
	<cfsavecontent variable="html"><cfinclude template="inc_pager.cfm"><table><cfloop query="room" startrow="#current * 20 - 19#" endrow="#current * 20#"><cfinclude template="inc_room.cfm"></cfloop></table><cfinclude template="inc_pager.cfm"></cfsavecontent>
	<cfset size += len(replace(html, chr(10), "", "all"))>
</cfloop>
<cfoutput>#size#</cfoutput>
