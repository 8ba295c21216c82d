<cfscript>
for (key in attributes.scope) {}
request.seen = [
    caller.view, caller["title"], caller.rows[1], caller.arguments.view, caller.variables.title,
    caller.title ?: "none", structKeyExists(caller, "rows"), isDefined("caller.rows"), isObject(caller.this)
];
caller.view &= "!";
caller.title = "changed";
caller.rows[2] = 2;
caller.added = true;
caller.request.rendered = true;
</cfscript>