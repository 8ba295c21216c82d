<cfscript>
if (!structKeyExists(session, "user")) location("login.cfm", false);
if (cgi.request_method != "POST") {
	writeOutput("Choose a reward");
	abort;
}
lock scope="session" type="exclusive" timeout="10" {
	affordable = session.points >= 100;
	if (affordable) session.points -= 100;
}
if (affordable) {
	lock name="vouchers" timeout="10" { arrayAppend(application.vouchers, session.user & ":" & form.reward); }
}
writeOutput(affordable ? "Your voucher is on its way" : "Not enough points");
</cfscript>
