<cfscript>
sleep(2000);
if (now()>application.expires) { lock name="l" timeout=5 { application.loads++; } application.expires=dateAdd("h",1,now()); }
</cfscript>
