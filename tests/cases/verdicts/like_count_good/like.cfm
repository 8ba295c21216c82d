<cfscript>
queryExecute("UPDATE post SET likes = likes + 1 WHERE id = :id", { id: url.post });
writeOutput(queryExecute("SELECT likes FROM post WHERE id = :id", { id: url.post }).likes & " likes");
</cfscript>
