<!--- race: --servers 2 ? --->
<!--- Two servers do not share an application scope. --->
<cfscript>
application.hits = (application.hits ?: 0) + 1;
</cfscript>
