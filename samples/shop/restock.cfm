<cfscript>
	if (cgi.request_method == "POST") {
		applicationStop();
	}
	location(url = "./", addToken = false, statusCode = 303);
</cfscript>
