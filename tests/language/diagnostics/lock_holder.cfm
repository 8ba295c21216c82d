<!--- cfmini: --seed 1 exit=1 ---><cfscript>
thread name="holder" {
    lock name="till" timeout="1" { sleep(5000); }
}
sleep(500);
lock name="till" timeout="1" {}
</cfscript>
