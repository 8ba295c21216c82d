<cfset members = queryNew("id,name,kind", "integer,varchar,varchar")><cfset loans = queryNew("memberId,title,daysLate", "integer,varchar,integer")>
<cfloop from="1" to="80" index="i"><cfset queryAddRow(members, {id=i, name="Member #i#", kind=i MOD 3 ? "adult" : "child"})></cfloop>
<cfloop from="1" to="500" index="i"><cfset queryAddRow(loans, {memberId=i * 7 MOD 80 + 1, title="Book #i#", daysLate=i MOD 25 - 10})></cfloop>
<cffunction name="fines" returntype="query" output="false">
	<cfargument name="members" type="query"><cfargument name="loans" type="query"><cfargument name="grace" type="numeric" default="0">
	<cfset var rowOf = {}><cfset var result = queryNew("name,title,cents")>
	<cfloop query="arguments.members"><cfset rowOf[arguments.members.id] = arguments.members.currentRow></cfloop>
	<cfloop query="arguments.loans">
		<cfif arguments.loans.daysLate LTE arguments.grace><cfcontinue></cfif>
		<cfset local.row = rowOf[arguments.loans.memberId]>
		<cfset queryAddRow(result)>
		<cfset querySetCell(result, "name", arguments.members.name[local.row])>
		<cfset querySetCell(result, "title", arguments.loans.title)>
		<cfset querySetCell(result, "cents", arguments.loans.daysLate * (arguments.members.kind[local.row] EQ "child" ? 5 : 20))>
	</cfloop>
	<cfreturn result>
</cffunction>
<cfset total = 0>
<cfloop from="1" to="670" index="pass"><cfset due = fines(members, loans, pass MOD 5)><cfset total += arraySum(listToArray(valueList(due.cents))) + due.recordCount></cfloop>
<cfoutput>#total#</cfoutput>
