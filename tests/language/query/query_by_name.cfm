<cffunction name="names" output="false">
	<cfargument name="people" type="query">
	<cfset var seen = "">
	<cfset local.own = queryNew("name", "varchar", [["Dee"]])>
	<cfset var which = "local.own">
	<cfloop query="arguments.people"><cfset seen &= name></cfloop>
	<cfloop query="people"><cfset seen &= arguments.people.currentRow></cfloop>
	<cfloop query="own"><cfset seen &= name></cfloop>
	<cfloop query="#which#"><cfset seen &= name></cfloop>
	<cfloop query="box.staff"><cfset seen &= name></cfloop>
	<cftry><cfloop query="local.none"></cfloop><cfcatch><cfset seen &= " " & cfcatch.type></cfcatch></cftry>
	<cfreturn seen>
</cffunction>
<cfset staff = queryNew("name", "varchar", [["Ann"], ["Bo"]])>
<cfset box = { staff: staff }>
<cfset name = "page">
<cfthread name="reader"><cfloop query="staff"><cfset thread.last = name></cfloop></cfthread>
<cfthread action="join" name="reader"/>
<cfoutput>#names(staff)# #reader.last#</cfoutput>
<cfloop query="staff"><cfscript>for (row in queryNew("other", "integer", [[1]])) writeOutput(name);</cfscript></cfloop>
<cfscript>for (row in staff) writeOutput(name);</cfscript>
