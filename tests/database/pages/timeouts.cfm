<cfinclude template="support.cfm"><cfscript>
fresh("seats", "id INTEGER PRIMARY KEY, taken INTEGER");
queryExecute("INSERT INTO seats VALUES (1, 0)");

thread name="holder" {
    transaction {
        queryExecute("SELECT * FROM seats WHERE id = 1 FOR UPDATE");
        request.held = true;
        until(() => request.keyExists("done"));
    }
}
until(() => request.keyExists("held"));
say("a lock wait", failure(() => queryExecute("UPDATE seats SET taken = 1", [], { timeout: 0.2 })).type);
request.done = true;
thread action="join" name="holder" throwOnError=true;
say("and it is not done later", column("SELECT taken FROM seats FOR UPDATE"));
</cfscript>