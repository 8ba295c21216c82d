<cfscript>
if (queryExecute("SELECT count(*) c FROM b WHERE room=1").c>0) { cfheader(statuscode=409); abort; }
queryExecute("INSERT INTO b VALUES(:u,1)",{u:url.u});
if (queryExecute("SELECT count(*) c FROM b WHERE room=1").c>1) { cfheader(statuscode=409); abort; }
writeOutput("booked");
</cfscript>
