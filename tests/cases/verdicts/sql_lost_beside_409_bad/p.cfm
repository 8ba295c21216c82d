<cfscript>
q=queryExecute("SELECT tries FROM ev WHERE id=1");
queryExecute("UPDATE ev SET tries=:t WHERE id=1",{t:q.tries+1});
queryExecute("UPDATE ev SET owner=:u WHERE id=1 AND owner IS NULL",{u:url.u},{result:"r"});
if (!r.recordCount) { cfheader(statuscode=409); abort; } writeOutput("yours");
</cfscript>
