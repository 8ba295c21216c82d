<cfinclude template="support.cfm"><cfscript>
fresh("ledger", "n INTEGER UNIQUE");
function add(n) { queryExecute("INSERT INTO ledger VALUES (?)", [n]); }
function kept(label) {
    say(label, column("SELECT n FROM ledger ORDER BY n"));
    queryExecute("DELETE FROM ledger");
}

transaction { add(1); add(2); say("inside", [isWithinTransaction(), column("SELECT COUNT(*) FROM ledger")]); }
kept("commit");
failure(() => { transaction { add(1); throw("no"); } });
kept("error");
failure(() => { transaction { add(1); add(1); } });
kept("database error");
(() => { transaction { add(1); return; } })();
kept("return");
transaction { add(1); transactionCommit(); add(2); transaction action="rollback"; add(3); }
kept("midway");
transaction { add(1); transaction { add(2); } transactionRollback(); }
kept("nested");

transaction {
    transactionSetSavepoint("start");
    add(1);
    transactionRollback("start");
    add(2);
    transaction action="setsavepoint" savepoint="a'; --";
    queryExecute("UPDATE ledger SET n = 3");
    failure(() => add(3));
    transaction action="rollback" savepoint="a'; --";
    add(4);
    say("unknown", failure(() => transactionRollback("absent")).message);
}
kept("savepoints");

for (level in ["read_uncommitted", "read_committed", "repeatable_read", "serializable"]) {
    transaction isolation=level { add(column("SELECT COUNT(*) FROM ledger") + 1); }
}
kept("isolation");
say("bad level", failure(() => { transaction isolation="high" {} }).type);

thread name="aborts" { transaction { add(1); abort; } }
thread action="join" name="aborts";
kept("abort");
thread name="stopped" { transaction { add(1); request.added = true; sleep(600000); } }
until(() => request.keyExists("added"));
thread action="terminate" name="stopped";
add(1);
kept("terminate");
</cfscript>