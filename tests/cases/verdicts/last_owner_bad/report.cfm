<cfscript>
writeOutput("Owners: " & queryExecute("SELECT COUNT(*) AS n FROM member WHERE role = 'owner'").n);
</cfscript>
