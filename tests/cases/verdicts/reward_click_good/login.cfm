<cfscript>
if (cgi.request_method != "POST" || form.password != "tulip-42") {
	cfheader(statuscode = 401);
	abort;
}
session.user = form.user;
session.points = 120;
location("claim.cfm", false);
</cfscript>
