<cfinclude template="support.cfm"><cfscript>
fresh("visits", "n INTEGER");
hour = createTimeSpan(0, 1, 0, 0);
function total(age, least = 0) {
    var rows = queryExecute("SELECT COUNT(*) AS n FROM visits WHERE n > ?", [least], { cachedWithin: age, result: "local.info" });
    var answer = [rows.n, info.cached];
    querySetCell(rows, "n", "changed by the page", 1);
    return answer;
}
function visit() {
    queryExecute("INSERT INTO visits VALUES (5)", [], { cachedWithin: hour });
}
say("first", total(hour));
visit();
say("again", total(hour));
say("another parameter", total(hour, 1));
say("zero drops it", total(0));
visit();
say("and writes are never cached", total(hour));
visit();
sleep(20);
say("too old", total(0.01 / 86400));
transaction {
    visit();
    say("a transaction sees its own write", total(hour));
    transactionRollback();
}
say("and leaves it to nobody else", total(hour));
</cfscript>