//! Each kind of advice that `cfmini race` gives, applied to a faulty page, makes it clean.

mod support;

use serde_json::Value;
use support::Site;

const SETUP: &str = "
    application.n = 0; application.pair = { a: 1, b: 1 }; application.list = [1, 2]; application.keys = { a: 1, b: 2 };
    application.mailer = new Mailer();
    application.text = createObject('java', 'java.lang.StringBuilder').init();
    q('CREATE TABLE stock (id INTEGER PRIMARY KEY, n INTEGER)');
    q('INSERT INTO stock VALUES (1, 5), (2, 5)');
    q('CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER, who TEXT)');
    q('CREATE TABLE hits (page TEXT, n INTEGER)');
    q('CREATE TABLE unique_hits (page TEXT UNIQUE, n INTEGER)');";

const MAILER: &str = "component {
    function to(who) { variables.who = arguments.who; }
    function send() { return variables.who; }
    function lockedTo(who) { lock name='mail' { to(who); } }
    function lockedSend() { lock name='mail' { return send(); } }
    function sendTo(who) { return who; }
    function shout(who) { loud = uCase(who); return loud; }
    function shoutWithVar(who) { var loud = uCase(who); return loud; }
}";

/// Races two requests for the code, in which `first` says which is which.
fn race(code: &str, more: &[&str]) -> Value {
    let page = |code| {
        let helpers =
            "function q(sql) { return queryExecute(sql); } first = (url.me ?: '') == 'ann';";
        format!("<cfscript>{helpers}\n{code}\n</cfscript>")
    };
    let files =
        [("page.cfm", page(code)), ("setup.cfm", page(SETUP)), ("Mailer.cfc", MAILER.into())];
    let requests = if code.contains("thread ") {
        &["page.cfm"][..]
    } else {
        &["page.cfm?me=ann", "page.cfm?me=bob"]
    };
    let options = [
        "race",
        "--before=setup.cfm",
        "--format=json",
        "--schedules=300",
        "--datasource=db=jdbc:sqlite::memory:",
    ];
    let run = Site::new(&files).cfmini(&[&options, requests, more].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{code}: {run:#?}"))
}

#[track_caller]
fn mends(advice: &str, faulty: &str, mended: &str) {
    let report = race(faulty, &[]);
    let help = report["faults"][0]["details"]["help"].as_str().unwrap_or_default();
    assert!(help.contains(advice), "no {advice:?} in {report:#}");
    let report = race(mended, &[]);
    assert!(report["faults"][0].is_null(), "{advice}: {report:#}");
}

fn locked(code: &str) -> String {
    format!("lock name='n' {{ {code} }}")
}

fn transaction(code: &str) -> String {
    format!("transaction {{ {code} }}")
}

fn either(first: &str, second: &str) -> String {
    format!("if (first) {{\n{first}\n}} else {{\n{second}\n}}")
}

const READ: &str = "seen = application.n;";
const WRITE: &str = "application.n = seen + 1;";
const UPDATE: &str = "seen = application.n; application.n = seen + 1;";

#[test]
fn advice_on_which_lock_to_take() {
    let mended = &locked(UPDATE);
    mends("put the read and the write inside one exclusive lock", UPDATE, mended);
    mends(
        "make the lock \"n\" exclusive",
        &format!("lock name='n' type='readonly' {{ {UPDATE} }}"),
        mended,
    );
    mends("without a break, from the read", &(locked(READ) + &locked(WRITE)), mended);
    mends(
        "its own copy of the session lock",
        &format!("lock scope='session' {{ {UPDATE} }}"),
        mended,
    );
    mends(
        "take the same one in both places",
        &either(mended, &format!("lock name='m' {{ {UPDATE} }}")),
        mended,
    );
    mends("take the lock \"n\" at", &either(mended, UPDATE), mended);
    let create = "if (isNull(application.id)) application.id = createUUID(); echo(application.id);";
    mends("put the test and the change inside one exclusive lock", create, &locked(create));
    let checked =
        |inner| format!("if (isNull(application.id)) {} echo(application.id);", locked(inner));
    mends(
        "test again inside",
        &checked("application.id = createUUID();"),
        &checked("if (isNull(application.id)) application.id = createUUID();"),
    );
    let scratch = "application.n = url.me; application.n = 0; echo(application.n);";
    mends("put all that each does with it inside one exclusive lock", scratch, &locked(scratch));
    let append = "application.text.append('x');";
    mends("put every use of it inside one exclusive lock", append, &locked(append));
}

#[test]
fn advice_on_steps_that_belong_together() {
    let (take, give) = (locked("application.pair.a--;"), locked("application.pair.b++;"));
    let sum = locked("echo(application.pair.a + application.pair.b);");
    let halves = format!("{take}\n{give}");
    mends(
        "hold the lock \"n\" exclusively, without a break, from page.cfm:3 to page.cfm:4",
        &either(&halves, &sum),
        &either(&locked(&halves), &sum),
    );
    let calls = "application.mailer.lockedTo(url.me);\necho(application.mailer.lockedSend());";
    mends(
        "hold the lock \"mail\" exclusively, without a break, from page.cfm:2 to page.cfm:3",
        calls,
        &format!("lock name='mail' {{ {calls} }}"),
    );
    let look = locked("known = application.keys.keyExists('b');")
        + "if (known)"
        + &locked("echo(application.keys.b);");
    let evict = locked("application.keys.delete('b');");
    mends(
        "hold the lock \"n\" without a break",
        &either(&look, &evict),
        &either(&locked(&look), &evict),
    );
    let walk = "for (key in application.keys) echo(application.keys[key]);";
    mends("take the lock \"n\"", &either(walk, &evict), &either(&locked(walk), &evict));
}

#[test]
fn advice_on_what_not_to_share() {
    mends(
        "declare it as `var loud`",
        "echo(application.mailer.shout(url.me));",
        "echo(application.mailer.shoutWithVar(url.me));",
    );
    mends(
        "pass what belongs to one call as an argument",
        "application.mailer.to(url.me); echo(application.mailer.send());",
        "echo(application.mailer.sendTo(url.me));",
    );
    let lazy = |build| {
        format!(
            "if (isNull(application.s)) {} echo(application.s.rate);",
            locked(&format!("if (isNull(application.s)) {{ {build} }}"))
        )
    };
    mends(
        "only when it is complete",
        &lazy("application.s = {}; application.s.rate = 6;"),
        &lazy("s = {}; s.rate = 6; application.s = s;"),
    );
    let read = "echo(application.keys.a ?: 'none');";
    mends(
        "build the new value in a local variable",
        &either(read, "application.keys.clear(); application.keys.a = 3;"),
        &either(read, "application.keys = { a: 3 };"),
    );
}

#[test]
fn advice_on_threads() {
    let join = "thread action='join';";
    mends(
        "pass the value to the thread as an attribute",
        &format!(
            "i = 1; thread name='t' {{ thread.i = variables.i; }} i = 2; {join} echo(cfthread.t.i);"
        ),
        &format!(
            "i = 1; thread name='t' i=i {{ thread.i = attributes.i; }} i = 2; {join} echo(cfthread.t.i);"
        ),
    );
    let start = "r = 0; thread name='t' { variables.r = 1; }";
    mends(
        "join the thread before reading this",
        &format!("{start} sleep(100); echo(r);"),
        &format!("{start} {join} echo(r);"),
    );
    let failing = format!("thread name='t' {{ throw('no'); }} {join}");
    mends("look at its `status`", &failing, &format!("{failing} echo(cfthread.t.status);"));
    let helper = format!("thread name='t' {{ {} }}", locked(""));
    mends(
        "leave the lock before joining",
        &locked(&format!("{helper} {join}")),
        &(locked(&helper) + join),
    );
}

#[test]
fn advice_on_waits() {
    let nested = |outer, inner| {
        format!("lock name='{outer}' timeout=5 {{ lock name='{inner}' timeout=5 {{}} }}")
    };
    mends(
        "take the locks in one order",
        &either(&nested("a", "b"), &nested("b", "a")),
        &nested("a", "b"),
    );
    let inner = "lock name='n' timeout=1 {}";
    mends(
        "make the outer lock exclusive",
        &format!("lock name='n' type='readonly' {{ {inner} }}"),
        &locked(inner),
    );
    let skippable = format!("lock name='n' timeout=1 throwOnTimeout=false {{ {UPDATE} }}");
    mends(
        "test `cflock.succeeded`",
        &skippable,
        &format!("{skippable} echo(cflock.succeeded ? 'saved' : 'busy');"),
    );
    mends(
        "move the slow work out of the lock",
        "lock name='n' timeout=1 { sleep(1500); }",
        "sleep(1500); lock name='n' timeout=1 {}",
    );
}

#[test]
fn advice_on_rows() {
    let select = "n = q('SELECT n FROM stock WHERE id = 1').n;";
    let change = format!("{select} q('UPDATE stock SET n = #n + 1# WHERE id = 1');");
    mends("change the row in one UPDATE", &change, "q('UPDATE stock SET n = n + 1 WHERE id = 1');");
    mends(
        "put the lock around the transaction",
        &transaction(&locked(&change)),
        &locked(&transaction(&change)),
    );
    let (move_it, sum) = (
        "q('UPDATE stock SET n = n - 1 WHERE id = 1');\nq('UPDATE stock SET n = n + 1 WHERE id = 2');",
        "echo(q('SELECT SUM(n) AS n FROM stock').n);",
    );
    mends(
        "make the changes in one transaction",
        &either(move_it, sum),
        &either(&transaction(move_it), sum),
    );
    let two_reads =
        "echo(q('SELECT n FROM stock WHERE id = 1').n\n+ q('SELECT n FROM stock WHERE id = 2').n);";
    mends(
        "read it in one statement",
        &either(&transaction(move_it), two_reads),
        &either(&transaction(move_it), sum),
    );
}

#[test]
fn advice_on_new_rows() {
    let insert =
        "queryExecute('INSERT INTO orders (who) VALUES (?)', [url.me], { result: 'made' });";
    let whose = |id| format!("{insert}\necho(q('SELECT who FROM orders WHERE id = #{id}#').who);");
    mends(
        "`result.generatedKey`",
        &whose("q('SELECT MAX(id) AS id FROM orders').id"),
        &whose("made.generatedKey"),
    );
    let newest = whose("q('SELECT id FROM orders ORDER BY id DESC LIMIT 1').id");
    mends("`result.generatedKey`", &newest, &whose("made.generatedKey"));
    let numbered = "n = q('SELECT COALESCE(MAX(number), 0) + 1 AS n FROM orders').n;\nq('INSERT INTO orders (number) VALUES (#n#)'); echo(n);";
    mends("AUTO_INCREMENT", numbered, &format!("{insert} echo(made.generatedKey);"));
    let update = "queryExecute('UPDATE hits SET n = n + 1 WHERE page = 1', {}, { result: 'r' });";
    mends(
        "one upsert",
        &format!("{update}\nif (!r.recordCount) q('INSERT INTO hits VALUES (1, 1)');"),
        "q('INSERT INTO unique_hits VALUES (1, 1) ON CONFLICT (page) DO UPDATE SET n = n + 1');",
    );
    let once = "if (!q('SELECT * FROM hits').recordCount)\nq('INSERT INTO hits VALUES (1, 1)');";
    mends(
        "add a UNIQUE constraint",
        once,
        &format!("try {{ {} }} catch (database e) {{}}", once.replace("hits", "unique_hits")),
    );
}

#[test]
fn advice_on_a_write_ahead_of_its_guard() {
    let look = "if (q('SELECT n FROM stock WHERE id = 1').n < 5) { echo('gone'); abort; }";
    let order = "q('INSERT INTO orders (number) VALUES (1)');";
    let take = "queryExecute('UPDATE stock SET n = 4 WHERE id = 1 AND n = 5', {}, { result: 'r' });
        if (!r.recordCount) { echo('just gone'); abort; }";
    mends("the first write", &[look, order, take].join("\n"), &[look, take, order].join("\n"));
}

#[test]
fn advice_on_cached_queries() {
    let query = |age| {
        format!(
            "n = queryExecute('SELECT n FROM stock WHERE id = 1', {{}}, {{ cachedWithin: {age} }}).n;"
        )
    };
    let (fill, change) = (query(1), format!("q('UPDATE stock SET n = 9');\n{}", query(0)));
    mends(
        "fill the cache and clear it under one lock",
        &either(&fill, &change),
        &either(&locked(&fill), &locked(&change)),
    );
}

#[test]
fn a_table_is_no_variable_and_a_commit_is_no_write() {
    let code = "function bump() { stock = q('SELECT n FROM stock').n; q('UPDATE stock SET n = #stock + 1#'); } transaction { bump(); }";
    let fault = &race(code, &[])["faults"][0];
    assert_eq!(fault["kind"], "lost-update", "{fault:#}");
    assert!(
        fault["details"]["steps"].as_str().unwrap().contains("committed its change to db.stock"),
        "{fault:#}"
    );
}

#[test]
fn a_gauge_is_accepted_as_its_report_says() {
    let gauge = locked("application.peak = max(application.peak ?: 0, ++application.n);")
        + &locked("application.n--;");
    let report = race(&gauge, &[]);
    let accept = report["faults"][0]["details"]["accept"].as_str().unwrap();
    let variable = accept.split('\'').nth(1).unwrap();
    assert!(race(&gauge, &["--ignore", variable])["faults"][0].is_null(), "{accept}");
}
