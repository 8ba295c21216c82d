<cfset name = "<b>"><cfoutput encodeFor="html"><i>#name#</i></cfoutput> <cfoutput>#name#</cfoutput>
