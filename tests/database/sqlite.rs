//! What is particular to SQLite, embedded or standing in for another database.

use crate::{File, Memory, Simulated, Suite, script};

const KEYS: &str = "
    function key(sql) {
        queryExecute(sql, [], { result: 'local.made' });
        echo((made.generatedKey ?: 'none') & ' ');
    }
    q('CREATE TABLE a (id INTEGER PRIMARY KEY, t TEXT UNIQUE)');
    q('CREATE TABLE b (id INTEGER PRIMARY KEY, t TEXT)');
    q('CREATE TABLE c (t TEXT PRIMARY KEY) WITHOUT ROWID');
    key('INSERT INTO a (t) VALUES (1)');
    key('INSERT INTO b (t) VALUES (1)');
    key('INSERT INTO b (t) VALUES (2)');
    key('INSERT INTO a (t) VALUES (1) ON CONFLICT (t) DO UPDATE SET t = 3');
    key('INSERT INTO c VALUES (1)');";

const NUL: &str = "
    q('CREATE TABLE a (n INTEGER)');
    q('INSERT INTO a VALUES (1)');
    try { q('DELETE FROM a' & urlDecode('%00') & ' WHERE n = 2'); } catch (database e) { echo('refused '); }
    echo(q('SELECT * FROM a').recordCount);";

/// The second reader is a thread, so that the page is not the one to notice each change.
const SCHEMA: &str = "
    function look() { var rows = q('SELECT * FROM a'); echo(rows.columnList & ' '); }
    function elsewhere() { thread { queryExecute('SELECT * FROM a'); } threadJoin(); }
    q('CREATE TABLE a (x TEXT)');
    look(); look();
    q('ALTER TABLE a RENAME x TO y');
    look();
    q('ALTER TABLE a ADD z TEXT');
    elsewhere();
    look();
    q('ALTER TABLE a DROP y');
    for (i = 1; i <= 200; i++) q('SELECT #i#');
    look();
    for (list in ['1', '1,2', '1']) echo(queryExecute('VALUES (?)', [{ value: list, list: true }]).columnList.listLen());";

const RESULT: &str = "
    function fetch() { return q('SELECT 1 AS n, NULL AS e, 9 AS N UNION ALL SELECT 2, 3, 9'); }
    rows = fetch();
    total = 0;
    loop query=rows { total += rows.N; }
    echo([total, rows.e & '.', rows.recordCount, rows.n[2], rows.n + 1].toList() & ' ');
    rows = fetch();
    rows.n[1] = 5;
    echo(rows.n + 1 & ' ');
    server.rows = fetch();
    thread { queryAddRow(server.rows); } threadJoin();
    echo(server.rows.recordCount & ' ' & duplicate(fetch()).columnList);";

/// The wait for the lock is that of `BEGIN`, which must take its timeout from the statement.
const FIRST_WRITE: &str = "
    queryExecute('CREATE TABLE a (n INTEGER)');
    transaction {
        queryExecute('INSERT INTO a VALUES (1)');
        thread name='second' {
            transaction { queryExecute('DELETE FROM a', [], { timeout: createTimeSpan(0, 0, 0, 0, 50) }); }
        }
        threadJoin();
    }
    echo(second.error.message);";

pub fn add(suite: &mut Suite) {
    suite.add_on(
        &[Memory, File],
        "the_first_write_of_a_transaction_keeps_its_timeout",
        |backend| {
            let message = backend.run(&script(FIRST_WRITE), &["page.cfm"]).success();
            assert_eq!(message, "The database did not answer within 0.05 s");
        },
    );
    for (name, code, expected) in [
        ("a_key_is_never_that_of_an_earlier_insert", KEYS, "1 1 2 none none "),
        ("a_nul_does_not_cut_a_statement_short", NUL, "refused 1"),
        ("columns_follow_the_schema", SCHEMA, "X X Y Y,Z Z 121"),
        ("a_result_is_read_changed_and_shared", RESULT, "3,.,2,2,2 6 3 N,E"),
    ] {
        suite.add_on(&[Memory, File, Simulated], name, move |backend| {
            let site = script(&format!("function q(sql) {{ return queryExecute(sql); }} {code}"));
            assert_eq!(backend.run(&site, &["page.cfm"]).success(), expected);
        });
    }
}
