//! The verdicts of `race` on pages that use a database.

use std::net::TcpListener;

use serde_json::Value;

use crate::Suite;
use crate::support::{self, Outcome, Site, repository};

const SETUP: &str = "
    q('CREATE TABLE stock (id INTEGER PRIMARY KEY, n INTEGER)');
    q('INSERT INTO stock VALUES (1, 1), (2, 1)');
    q('CREATE TABLE orders (id SERIAL PRIMARY KEY, token TEXT)');
    q('CREATE TABLE tokens (token TEXT UNIQUE)');
    q('CREATE TABLE lines (stock INTEGER REFERENCES stock ON DELETE CASCADE)');
    q('INSERT INTO lines VALUES (2)');";

const READ: &str = "n = q('SELECT n FROM stock WHERE id = 1').n;";
const WRITE: &str = "q('UPDATE stock SET n = #n + 1# WHERE id = 1');";
const LOG: &str = "q('INSERT INTO orders (token) VALUES (1)');";
const BUMP_1: &str = "q('UPDATE stock SET n = n + 1 WHERE id = 1');";
const BUMP_2: &str = "q('UPDATE stock SET n = n + 1 WHERE id = 2');";

pub fn add(suite: &mut Suite) {
    suite.add("race::only_the_cflock_sale_fails_and_only_on_two_servers", sales);
    suite.add("race::no_real_database_is_opened", no_real_database);
    suite.add("race::coarser_locks_are_owned_up_to", coarser_locks);
    suite.add("race::sql_that_only_the_real_database_knows_gives_no_verdict", || {
        let site = site(&["try { q('SELECT nextval(1)'); } catch (any e) {}"]);
        race(&site, 1, "jdbc:postgresql://unused/db")
            .reports(2, &["stands in for PostgreSQL", "nextval"]);
    });
    suite.add("race::sql_cannot_write_a_file", || {
        for sql in ["ATTACH ''made.db'' AS other", "VACUUM INTO ''made.db''"] {
            let site = site(&[&format!("q('{sql}');")]);
            race(&site, 1, MEMORY).reports(2, &[]);
            assert!(!site.path().join("made.db").exists());
        }
    });
    suite.add("race::sql_has_the_simulations_clock_and_dice", || {
        let site = site(&["echo(serializeJSON(q('SELECT random(), CURRENT_TIMESTAMP, date(''now'', ''+1 day'')')));"]);
        let run = || site.cfmini(&["run", "0.cfm", "--seed=3", &format!("--datasource=db={MEMORY}")]).success();
        assert!(run().contains(r#""2025-01-15 12:00:00","2025-01-16""#), "{}", run());
        assert_eq!(run(), run());
    });

    let transaction = |steps: &[&str]| format!("transaction {{ {} }}", steps.concat());
    let locked = |step: &str| format!("lock name='a' timeout=5 {{ {step} }}");
    let for_update = READ.replace("id = 1", "id = 1 FOR UPDATE");
    let once = "if (!q('SELECT * FROM orders').recordCount)";
    let token = "try { q('INSERT INTO tokens VALUES (1)'); echo('mine'); } catch (database e) { echo('taken'); }";
    let totals = "echo(q('SELECT SUM(n) AS n FROM stock').n);";
    let cascade = "q('DELETE FROM stock WHERE id = 2'); x = application.keyExists('x');
                   echo(q('SELECT * FROM lines').recordCount);";
    let own_key = "queryExecute('INSERT INTO orders (token) VALUES (?)', [url.me], { result: 'made' });
                   if (q('SELECT token FROM orders WHERE id = #made.generatedKey#').token != url.me) throw('not mine');";
    let cases = [
        ("select_then_update", Some("lost-update"), vec![transaction(&[READ, WRITE])]),
        ("even_after_an_insert", Some("lost-update"), vec![transaction(&[LOG, READ, WRITE])]),
        ("for_update_after_an_insert", None, vec![transaction(&[LOG, &for_update, WRITE])]),
        (
            "for_update_outside_a_transaction",
            Some("lost-update"),
            vec![[&for_update, WRITE].concat()],
        ),
        (
            "a_lock_that_a_savepoint_gave_up",
            Some("lost-update"),
            vec![transaction(&[
                "transactionSetSavepoint('a');",
                &for_update,
                "transactionRollback('a');",
                WRITE,
            ])],
        ),
        (
            "a_lock_from_before_a_savepoint",
            None,
            vec![transaction(&[
                &for_update,
                "transactionSetSavepoint('a');",
                BUMP_2,
                "transactionRollback('a');",
                WRITE,
            ])],
        ),
        ("look_then_insert", Some("check-then-act"), vec![transaction(&[once, LOG])]),
        ("a_unique_key_waits_for_its_rival", None, vec![transaction(&[token, LOG])]),
        (
            "a_rival_that_rolls_back",
            None,
            vec![
                transaction(&["q('INSERT INTO tokens VALUES (1)'); transactionRollback();"]),
                token.into(),
            ],
        ),
        ("generated_keys_are_each_ones_own", None, vec![transaction(&[own_key])]),
        ("uncommitted_rows_are_unseen", None, vec![transaction(&[BUMP_1, BUMP_2]), totals.into()]),
        (
            "without_a_transaction_they_are_seen",
            Some("racing-read"),
            vec![[BUMP_1, BUMP_2].concat(), totals.into()],
        ),
        (
            "a_cascade_stays_in_its_transaction",
            None,
            vec![transaction(&[cascade]), "q('SELECT * FROM lines');".into()],
        ),
        (
            "rows_in_opposite_orders",
            Some("deadlock"),
            vec![transaction(&[BUMP_1, BUMP_2]), transaction(&[BUMP_2, BUMP_1])],
        ),
        (
            "a_cflock_and_a_row",
            Some("deadlock"),
            vec![transaction(&[BUMP_1, &locked("")]), locked(BUMP_1)],
        ),
        (
            "a_cflock_and_another_row",
            None,
            vec![transaction(&[BUMP_1, &locked("")]), locked(BUMP_2)],
        ),
        (
            "inserts_do_not_queue",
            None,
            vec![transaction(&[LOG, &locked("")]), locked(&transaction(&[LOG]))],
        ),
        ("a_select_never_waits", None, vec![transaction(&[BUMP_1, &locked("")]), locked(READ)]),
        (
            "a_transaction_guards_no_variable",
            Some("lost-update"),
            vec![transaction(&[LOG, "application.n = (application.n ?: 0) + 1;"])],
        ),
    ];
    for (name, fault, pages) in cases {
        suite.add(&format!("race::{name}"), move || {
            let site = site(&Vec::from_iter(pages.iter().map(String::as_str)));
            let report = verdict(race(&site, pages.len(), MEMORY));
            assert_eq!(report["faults"][0]["kind"].as_str(), fault, "{report:#}");
            assert!(fault.is_some() || report["exhaustive"] == true, "{report:#}");
        });
    }
}

const MEMORY: &str = "jdbc:sqlite::memory:";

/// Pages `0.cfm` and so on, and `setup.cfm`. In each, `q` runs a query.
fn site(pages: &[&str]) -> Site {
    let page = |code| {
        format!("<cfscript>function q(sql) {{ return queryExecute(sql); }}\n{code}\n</cfscript>")
    };
    let site = Site::new(&[("setup.cfm", page(SETUP))]);
    pages
        .iter()
        .enumerate()
        .for_each(|(number, code)| site.write(&format!("{number}.cfm"), page(code)));
    site
}

/// Races the first two pages, or the only one against itself.
fn race(site: &Site, pages: usize, url: &str) -> Outcome {
    let (second, datasource) =
        (format!("{}.cfm?me=2", pages - 1), format!("--datasource=db={url}"));
    site.cfmini(&[
        "race",
        "0.cfm?me=1",
        &second,
        "--before=setup.cfm",
        "--format=json",
        &datasource,
    ])
}

fn verdict(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:#?}"))
}

fn sales() {
    for page in ["buy_cflock.cfm", "buy_atomic.cfm", "buy_for_update.cfm", "submit_unique.cfm"] {
        for servers in ["1", "2"] {
            let arguments = ["race", page, "--before=setup.cfm", "--servers", servers];
            let outcome =
                support::outcome(&mut support::command(&repository("samples/sale"), arguments));
            let is_fault = (page, servers) == ("buy_cflock.cfm", "2");
            assert_eq!(outcome.status, Some(is_fault.into()), "{page} on {servers}: {outcome:#?}");
            for phrase in ["`shop.produk`", "buy_cflock.cfm:6", "each server has its own lock"] {
                assert_eq!(outcome.stdout.contains(phrase), is_fault, "{}", outcome.stdout);
            }
        }
    }
}

fn no_real_database() {
    let site = site(&[&[READ, WRITE].concat()]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server =
        format!("jdbc:postgresql://{}/db?password=hunter2", listener.local_addr().unwrap());
    for url in ["jdbc:sqlite:real.db", &server] {
        let datasource = format!("--datasource=db={url}");
        let raced = site.cfmini(&["race", "0.cfm", "--before=setup.cfm", &datasource]);
        raced.reports(1, &["[db] was not opened"]);
        assert!(!format!("{raced:?}").contains("hunter2"));
        let (_, replay) = raced.stdout.split_once("replay: cfmini ").unwrap();
        let words = replay.lines().next().unwrap().split(' ').map(|word| word.trim_matches('\''));
        site.cfmini(&Vec::from_iter(words)).reports(1, &[]);

        let seeded =
            site.cfmini(&["run", "setup.cfm", "0.cfm", "--dialect=lucee", "--seed=1", &datasource]);
        seeded.reports(0, &["[db] was not opened"]);
    }
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && !site.path().join("real.db").exists());
}

fn coarser_locks() {
    let joined = "q('SELECT * FROM stock JOIN lines ON stock = id FOR UPDATE');";
    for page in [
        format!("transaction isolation='serializable' {{ {READ} {WRITE} }}"),
        format!("transaction {{ {joined} {READ} {WRITE} }}"),
    ] {
        let report = verdict(race(&site(&[&page]), 1, MEMORY));
        assert!(report["faults"][0].is_null() && report["exhaustive"] == false, "{report:#}");
        assert_eq!(report["notes"][0]["kind"], "coarse-locks");
    }
    let site = site(&[&format!("transaction isolation='serializable' {{ {READ} {WRITE} }}")]);
    let datasource = format!("--datasource=db={MEMORY}");
    let text = site.cfmini(&["race", "0.cfm", "--before=setup.cfm", &datasource]).success();
    assert!(text.contains("not exhaustive, since a real database allows more.\n"), "{text}");
}
