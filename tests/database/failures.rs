//! Timeouts, servers that are down or hang up, and TLS.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::{env, thread};

use crate::support::Outcome;
use crate::{Backend, File, Memory, MySql, Postgres, SERVERS, Suite, script};

pub fn add(suite: &mut Suite) {
    suite.add_on(&[Memory, File, Postgres, MySql], "a_slow_query_is_stopped", slow_query);
    suite.add_on(&[File, Postgres, MySql], "a_request_timeout_rolls_back", request_timeout);
    suite.add_on(SERVERS, "a_lost_connection_leaves_no_half_done_work", lost_connection);
    suite.add_on(SERVERS, "a_deadlock_leaves_no_half_done_work", deadlock);
    suite.add_on(SERVERS, "a_server_that_is_down_is_a_catchable_error", server_down);
    suite.add_on(SERVERS, "a_refused_password_is_not_shown", refused_password);
    suite.add_on(SERVERS, "tls_checks_what_its_mode_says", tls_modes);
    suite.add_on(SERVERS, "tls_never_falls_back_to_plain_text", no_fall_back);
    suite.add_on(&[Postgres], "a_failed_transaction_does_not_pass_for_committed", |backend| {
        let site =
            script("transaction { try { queryExecute('SELECT 1 / 0'); } catch (database e) {} }");
        backend.run(&site, &["page.cfm"]).reports(1, &["rolled back after an earlier error"]);
    });
    suite.add_on(&[Postgres], "its_own_types", |backend| {
        let site = script(
            r#"writeOutput(serializeJSON(queryExecute("SELECT ARRAY[1, 2] a, '{""k"": 1}'::jsonb ?? :key b,
                '[1]'::jsonb c, 0.1::real d, 1234567890123456789.01 e, :id::uuid f,
                :moment::timestamptz = '2024-01-02 03:04:05Z' g",
                { key: "k", id: repeatString("a", 32), moment: createDateTime(2024, 1, 2, 3, 4, 5) }, { returnType: "array" })));"#,
        );
        let row = r#"[{"a":[1,2],"b":true,"c":"[1]","d":0.1,"e":"1234567890123456789.01","f":"aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa","g":true}]"#;
        assert_eq!(backend.run(&site, &["page.cfm"]).success(), row);
    });
}

fn endless_query(backend: Backend) -> &'static str {
    match backend {
        Postgres => "SELECT pg_sleep(600)",
        MySql => "SELECT SLEEP(600)",
        _ => "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n",
    }
}

fn fresh(table: &str) -> String {
    format!(
        "queryExecute('DROP TABLE IF EXISTS {table}'); queryExecute('CREATE TABLE {table} (n INTEGER PRIMARY KEY)');"
    )
}

fn slow_query(backend: Backend) {
    let site = script(&format!(
        "try {{ queryExecute('{}', [], {{ timeout: 0.1 }}); }} catch (database e) {{ echo(e.message); }}
         echo(queryExecute('SELECT 1 AS n').n);",
        endless_query(backend)
    ));
    assert_eq!(
        backend.run(&site, &["page.cfm"]).success(),
        "The database did not answer within 0.1 s1"
    );
}

fn request_timeout(backend: Backend) {
    let site = script(&format!(
        "{} transaction {{ queryExecute('INSERT INTO overdue VALUES (1)'); setting requestTimeout=1; queryExecute('{}'); }}",
        fresh("overdue"),
        endless_query(backend)
    ));
    backend.run(&site, &["page.cfm"]).reports(1, &["time limit"]);
    // It would wait if the first insert still held its lock, and fail if that had been committed.
    site.write("again.cfm", "<cfquery timeout='30'>INSERT INTO overdue VALUES (1)</cfquery>");
    backend.run(&site, &["again.cfm"]).success();
}

fn lost_connection(backend: Backend) {
    let (id, kill) = match backend {
        Postgres => ("pg_backend_pid()", "SELECT pg_terminate_backend(#id#, 10000)"),
        _ => ("CONNECTION_ID()", "KILL #id#"),
    };
    let site = script(&format!(
        "{}
         function attempt(action) {{ try {{ action(); echo('done '); }} catch (database e) {{ echo('failed '); }} }}
         function ownId() {{ return queryExecute('SELECT {id} AS id').id; }}
         // A user name that is given apart makes a pool of its own.
         function hangUpOn(id) {{ queryExecute('{kill}', [], {{ username: 'cfmini' }}); }}
         function add(n) {{ queryExecute('INSERT INTO dropped VALUES (?)', [n]); }}

         attempt(() => {{
             transaction {{
                 add(1);
                 hangUpOn(ownId());
                 attempt(() => add(2));
                 attempt(() => add(3));
             }}
         }});
         attempt(() => {{ transaction {{ add(4); hangUpOn(ownId()); }} }});
         hangUpOn(ownId());
         attempt(() => add(5));
         echo(queryColumnData(queryExecute('SELECT n FROM dropped'), 'n').toList());",
        fresh("dropped")
    ));
    assert_eq!(backend.run(&site, &["page.cfm"]).success(), "failed failed failed failed done 5");
}

/// The loser swallows the error and goes on, and still none of its rows may stay.
fn deadlock(backend: Backend) {
    let site = script(&format!(
        "{}
         request.ready = [];
         function add(n) {{ try {{ queryExecute('INSERT INTO crossed VALUES (?)', [n]); }} catch (database e) {{}} }}
         for (me in [1, 2]) {{
             thread name='t#me#' me=me {{
                 transaction {{
                     add(attributes.me);
                     request.ready.append(1);
                     while (request.ready.len() < 2) {{ sleep(2); }}
                     add(3 - attributes.me);
                     add(10 + attributes.me);
                 }}
             }}
         }}
         thread action='join';
         echo([cfthread.t1.status, cfthread.t2.status].sort('text').toList());
         echo(queryExecute('SELECT n FROM crossed').recordCount);",
        fresh("crossed")
    ));
    assert_eq!(backend.run(&site, &["page.cfm"]).success(), "COMPLETED,TERMINATED3");
}

/// Runs a query, and prints its one value or its error.
fn ask(url: &str, sql: &str) -> Outcome {
    let site = script(&format!(
        r#"try {{ echo(queryExecute("{sql}").value); }} catch (database e) {{ echo(serializeJSON(e)); }}"#
    ));
    site.cfmini(&["run", "page.cfm", &format!("--datasource=db={url}")])
}

/// A URL that leads to `listener` in place of the backend's server.
fn url_of(listener: &TcpListener, backend: Backend) -> String {
    let scheme = if backend == Postgres { "postgresql" } else { "mysql" };
    format!("jdbc:{scheme}://{}/db?user=me&password=hunter2", listener.local_addr().unwrap())
}

fn server_down(backend: Backend) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = url_of(&listener, backend);
    thread::spawn(move || listener.incoming().for_each(drop));
    let error = ask(&url, "SELECT 1").success();
    assert!(error.contains("Cannot connect") && !error.contains("hunter2"), "{error}");
}

fn refused_password(backend: Backend) {
    let error =
        ask(&format!("{}&password=hunter2", backend.server_url().unwrap()), "SELECT 1").success();
    assert!(error.contains("\"sqlState\":\"28") && !error.contains("hunter2"), "{error}");
}

fn tls_modes(backend: Backend) {
    let sql = match backend {
        Postgres => {
            "SELECT COALESCE(version, '') AS value FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
        }
        _ => "SHOW SESSION STATUS LIKE 'Ssl_version'",
    };
    let url = backend.server_url().unwrap();
    let misnamed = url.replace("127.0.0.1", "localhost");
    let trusted = format!("&sslrootcert={}", env::var("CFMINI_TEST_AUTHORITY").unwrap());
    let answer = |url: &str, options: &str| ask(&format!("{url}{options}"), sql).success();

    assert_eq!(answer(&url, "&sslmode=disable"), "");
    for options in ["", "&sslmode=require", &format!("&sslmode=verify-full{trusted}")] {
        assert!(answer(&url, options).starts_with("TLS"), "{options}: {}", answer(&url, options));
    }
    assert!(answer(&misnamed, &format!("&sslmode=verify-ca{trusted}")).starts_with("TLS"));
    assert!(
        answer(&misnamed, &format!("&sslmode=verify-full{trusted}")).contains("not valid for name")
    );
    for untrusted in ["&sslmode=verify-ca", "&ssl=true"] {
        assert!(answer(&url, untrusted).contains("UnknownIssuer"), "{}", answer(&url, untrusted));
    }
    ask(&format!("{url}&sslmod=require"), sql).reports(2, &["sslmode"]);
}

/// Against a server that offers no TLS, the client must say nothing more.
fn no_fall_back(backend: Backend) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = url_of(&listener, backend) + "&sslmode=require";
    let server = thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        if backend == Postgres {
            client.read_exact(&mut [0; 8]).unwrap();
            client.write_all(b"N").unwrap();
        } else {
            // A version 10 greeting, with protocol 4.1 as its only capability.
            let greeting =
                [&b"\x0a8.0.0\0\x01\0\0\0scramble\0\0\x02\x21\x02\0"[..], &[0; 13]].concat();
            client.write_all(&[&[greeting.len() as u8, 0, 0, 0], &greeting[..]].concat()).unwrap();
        }
        let mut heard = vec![];
        client.read_to_end(&mut heard).unwrap();
        (listener, heard)
    });
    let error = ask(&url, "SELECT 1").success();
    assert!(error.contains("server does not support TLS"), "{error}");
    let (listener, heard) = server.join().unwrap();
    // MySQL's client says goodbye, in five bytes.
    assert!(heard.len() <= 5, "{heard:?}");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err(), "it connected again");
}
