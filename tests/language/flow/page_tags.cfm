<cfparam name="size" default="3" type="numeric"><cfparam name="size" default="4"><cfparam name="deep.er" default="made">
<cfsavecontent variable="kept" trim="true"> kept </cfsavecontent><cfsilent>dropped</cfsilent>
<cfset options = { variable: "fromCollection" }><cfsavecontent attributeCollection="#options#">spread</cfsavecontent>
<cfoutput>#size# #deep.er# [#kept#] #fromCollection#</cfoutput>
<cftry><cfparam name="absent"><cfcatch><cfoutput>#cfcatch.message#</cfoutput></cfcatch></cftry>
<cftry><cfparam name="kept" type="numeric"><cfcatch><cfoutput>#cfcatch.message#</cfoutput></cfcatch></cftry>
<cftry><cfinclude template="nowhere.cfm"><cfcatch><cfoutput>#cfcatch.type#</cfoutput></cfcatch></cftry>
<cfinclude template="_exits.cfm">
<cftry>last<cfabort><cfcatch>never</cfcatch></cftry>never
