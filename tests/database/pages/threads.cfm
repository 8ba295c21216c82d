<cfinclude template="support.cfm"><cfscript>
fresh("tally", "id INTEGER PRIMARY KEY, n INTEGER");
fresh("tally_log", "id #key#, who INTEGER");
queryExecute("INSERT INTO tally VALUES (1, 0), (2, 0)");

for (t = 1; t <= 4; t++) {
    thread name="worker#t#" who=t {
        for (i = 1; i <= 20; i++) {
            queryExecute("UPDATE tally SET n = n + 1 WHERE id = 1");
            transaction {
                queryExecute("INSERT INTO tally_log (who) VALUES (?)", [attributes.who], { result: "local.made" });
                n = queryExecute("SELECT n FROM tally WHERE id = 2 FOR UPDATE").n;
                sleep(1);
                queryExecute("UPDATE tally SET n = ? WHERE id = 2", [n + 1]);
            }
            if (column("SELECT who FROM tally_log WHERE id = ?", [made.generatedKey]) != attributes.who) {
                throw("the generated key is another row's");
            }
        }
    }
}
thread action="join" throwOnError=true;
say("atomic, and for update", column("SELECT n FROM tally ORDER BY id"));
say("logged", column("SELECT COUNT(*) FROM tally_log"));

thread name="undecided" {
    transaction {
        queryExecute("UPDATE tally SET n = -1");
        request.written = true;
        sleep(100);
        transactionRollback();
    }
}
until(() => request.keyExists("written"));
say("no dirty read", column("SELECT n FROM tally ORDER BY id"));

// A plain SELECT locks nothing, so both read 80 and one update is lost.
request.readers = [];
for (name in ["a", "b"]) {
    thread name=name {
        transaction {
            n = queryExecute("SELECT n FROM tally WHERE id = 1").n;
            request.readers.append(n);
            until(() => request.readers.len() == 2);
            queryExecute("UPDATE tally SET n = ? WHERE id = 1", [n + 1]);
        }
    }
}
thread action="join" name="a,b" throwOnError=true;
say("select, then update", column("SELECT n FROM tally WHERE id = 1"));
</cfscript>