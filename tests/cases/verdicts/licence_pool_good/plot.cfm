<cfscript>
try {
	application.licences.acquire();
} catch (Licences.Empty e) {
	cfheader(statuscode = 429);
	writeOutput("Try again shortly");
	abort;
}
try {
	writeOutput("Plotted sheet #url.sheet#");
} finally {
	application.licences.release();
}
</cfscript>
