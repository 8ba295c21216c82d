<cfparam name="form.name">
<cfquery name="top">SELECT MAX(id) + 1 AS id FROM patient</cfquery>
<cfset id = top.id>
<cfquery>INSERT INTO patient (id, name) VALUES (<cfqueryparam value="#id#" cfsqltype="integer">, <cfqueryparam value="#form.name#">)</cfquery>
<cfquery>INSERT INTO chart VALUES (<cfqueryparam value="#id#" cfsqltype="integer">, <cfqueryparam value="Chart of #form.name#">)</cfquery>
<cfoutput>Patient number #id#</cfoutput>
