<!--- race: ? --->
<!--- Whoever holds the lock does the same work. --->
<cfscript>
lock name="refresh" timeout=1 throwOnTimeout=false { application.rates = { tax: 6 }; }
</cfscript>
