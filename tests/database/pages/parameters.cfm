<cfinclude template="support.cfm"><cfscript>
fresh("people", "id INTEGER PRIMARY KEY, name VARCHAR(80), age INTEGER");
queryExecute("INSERT INTO people VALUES (?, ?, ?)", [1, "O'Brien \ é 😀", { value: "30", cfsqltype: "cf_sql_integer" }]);
queryExecute("INSERT INTO people VALUES (:id, :Name, :age)", { id: 2, name: "'); DROP TABLE people; --", age: { value: "x", null: true } });
queryExecute("INSERT INTO people VALUES (:id, ':id ?', :id) -- :none ?", [{ name: "id", value: 3 }]);
say("rows", queryExecute("SELECT * FROM people ORDER BY id;"));
say("null", column("SELECT id FROM people WHERE age IS NULL"));
say("optional", column("SELECT id FROM people WHERE :name IS NULL OR name = :name ORDER BY id", { name: { null: true } }));
for (round in [1, 2]) {
    transaction {
        queryExecute("UPDATE people SET age = age");
        say("joined", column("SELECT CONCAT(?, id, ?) FROM people WHERE id = ?", ["<", ">", round]));
    }
}
say("list", column("SELECT id FROM people WHERE id IN (:ids) ORDER BY id", { ids: { value: "1, 3", list: true, type: "integer" } }));
say("separator", column("SELECT id FROM people WHERE id IN (?) ORDER BY id", [{ value: "2|3", list: true, separator: "|" }]));
say("array", column("SELECT id FROM people WHERE id IN (?) AND id > ?", [{ value: [1, 2] }, 1]));
say("number beside a count", column("SELECT COUNT(*) FROM people HAVING COUNT(*) > ?", [2]));
say("number beside text", column("SELECT COUNT(*) FROM people WHERE name = ?", [0]));

for (bad in [
    ["SELECT :a, :b", { a: 1 }],
    ["SELECT ?, ?", [1]],
    ["SELECT '?'", [1]],
    ["SELECT ?", [{ value: "x", type: "integer" }]],
    ["SELECT ?", [{ value: 1, type: "whole" }]],
    ["SELECT ?", [{ value: "abc", maxLength: 2 }]],
    ["SELECT 1 IN (:none)", { none: { value: "", list: true } }],
    ["SELECT ?", [{ type: "integer" }]],
    ["SELECT 1; DELETE FROM people", []]
]) {
    e = failure(() => queryExecute(bad[1], bad[2]));
    say(e.type, e.message);
}
</cfscript>