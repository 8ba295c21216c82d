<cfset application.lastBranch = url.branch>
<cflock scope="application" type="exclusive" timeout="10">
	<cfset application.copies += url.copies>
</cflock>
<cfset application.lastCopies = url.copies>
Returned
