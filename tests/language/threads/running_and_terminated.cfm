<!--- cfmini: --seed 1 ---><cfinclude template="../show.cfm"><cfscript>
thread name="slow" { sleep(5000); }
sleep(200);
show([slow.status, slow.elapsedTime >= 100]);
thread action="terminate" name="slow";
sleep(100);
show([slow.status, slow.error.type, threadData().slow.name]);
</cfscript>
