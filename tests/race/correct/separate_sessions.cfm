<!--- race: ? --->
<!--- Two visitors do not share a session. --->
<cfscript>
session.clicks = (session.clicks ?: 0) + 1;
writeOutput(session.clicks);
</cfscript>
