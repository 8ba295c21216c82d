<cfprocessingdirective pageEncoding="utf-8"><cfset runs = 0>
<cfloop times="2"><cfinclude template="_counts.cfm" runOnce="true"></cfloop>
<cfprocessingdirective suppressWhitespace="true"><cfoutput>[  ran   #runs#

   time ]</cfoutput></cfprocessingdirective>
