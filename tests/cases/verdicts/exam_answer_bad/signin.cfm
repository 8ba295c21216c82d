<cfif structKeyExists(form, "pin") AND form.pin EQ "8841">
	<cfset session.exam = { candidate: form.candidate, answered: {}, score: 0 }>
	Signed in
<cfelse>
	<cfheader statuscode="403">
</cfif>
