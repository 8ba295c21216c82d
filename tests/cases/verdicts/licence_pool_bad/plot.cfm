<cfscript>
application.licences.acquire();
try {
	writeOutput("Plotted sheet #url.sheet#");
} finally {
	application.licences.release();
}
</cfscript>
