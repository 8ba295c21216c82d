<cfif NOT structKeyExists(session, "exam")>
	<cflocation url="signin.cfm" addtoken="false">
</cfif>
<cfif cgi.request_method EQ "POST">
	<cflock scope="session" type="readonly" timeout="10">
		<cfif NOT structKeyExists(session.exam.answered, form.question)>
			<cfset session.exam.answered[form.question] = form.choice>
			<cfif form.choice EQ "b">
				<cfset session.exam.score += 5>
			</cfif>
		</cfif>
	</cflock>
</cfif>
Answer recorded
