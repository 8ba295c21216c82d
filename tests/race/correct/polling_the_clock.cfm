<!--- race: ? --->
<!--- The page waits for time to pass. --->
<cfscript>
until = getTickCount() + 1000;
while (getTickCount() < until) {}
writeOutput("finished");
</cfscript>
