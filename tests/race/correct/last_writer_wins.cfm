<!--- race: ?name=ann ?name=bob --->
<!--- Either order is one that whole requests give. --->
<cfscript>
application.lastVisitor = url.name;
</cfscript>
