<!--- cfmini: --seed 1 exit=2 ---><cfscript>
thread name="t" { sleep(50); xmlNew(); }
</cfscript>
