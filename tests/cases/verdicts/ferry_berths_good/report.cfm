<cfscript>
writeOutput(queryExecute("SELECT COUNT(*) AS n FROM berth").n & " cars");
</cfscript>
