<cfparam name="form.name">
<cfquery result="made">INSERT INTO patient (name) VALUES (<cfqueryparam value="#form.name#">)</cfquery>
<cfset id = made.generatedKey>
<cfquery>INSERT INTO chart VALUES (<cfqueryparam value="#id#" cfsqltype="integer">, <cfqueryparam value="Chart of #form.name#">)</cfquery>
<cfoutput>Patient number #id#</cfoutput>
