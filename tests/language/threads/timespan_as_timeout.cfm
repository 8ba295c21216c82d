<!--- cfmini: --seed 1 ---><cfinclude template="../show.cfm"><cfscript>
thread name="holder" { lock name="till" timeout="1" { sleep(2000); } }
sleep(100);
for (wait in [createTimespan(0, 0, 0, 1), 0.25]) {
    showError(() => { lock name="till" timeout="#wait#" {} });
}
</cfscript>
