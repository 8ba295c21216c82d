<cfscript>
application.leases = {};
application.pages = { home: { edits: 0, author: "" }, news: { edits: 0, author: "" } };
</cfscript>
