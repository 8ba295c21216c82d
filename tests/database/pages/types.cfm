<cfinclude template="support.cfm"><cfscript>
bytes = url.engine == "postgresql" ? "BYTEA" : "BLOB";
moment = url.engine == "mysql" ? "DATETIME(3)" : "TIMESTAMP";
fresh("things", "big BIGINT, price DECIMAL(12, 5), ratio DOUBLE PRECISION, done BOOLEAN, due DATE, seen #moment#, data #bytes#, memo TEXT");
then = dateAdd("l", 250, createDateTime(2024, 2, 29, 13, 14, 15));
queryExecute("INSERT INTO things VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [
    { value: "9007199254740993", type: "bigint" },
    { value: "-10203.00405", type: "decimal" },
    0.1,
    true,
    { value: then, type: "date" },
    then,
    binaryDecode("00ff27", "hex"),
    repeatString("é", 20000)
]);
queryExecute("INSERT INTO things (price) VALUES (0.00005), (20000), (0)");

row = queryExecute("SELECT * FROM things WHERE done = ? AND seen = ?", [true, then]);
say("big", row.big);
say("ratio", row.ratio);
say("done", row.done ? "yes" : "no");
say("due", row.due);
say("seen", dateTimeFormat(row.seen, "yyyy-mm-dd HH:nn:ss.lll"));
say("data", binaryEncode(row.data, "hex"));
say("memo", len(row.memo));
say("prices", column("SELECT price FROM things ORDER BY price"));
say("sum", column("SELECT SUM(price) FROM things WHERE price >= 1"));
say("nulls", queryExecute("SELECT big, due, data FROM things WHERE price = 0"));
</cfscript>