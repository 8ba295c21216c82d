<!--- cfmini: --seed 1 ---><cfscript>
thread name="ignored" { throw "lost"; }
thread name="watched" { throw "seen"; }
thread action="join";
writeOutput(watched.error.message);
</cfscript>
