//! Defining datasources, and keeping their secrets.

use crate::support::Site;
use crate::{Suite, script};

pub fn add(suite: &mut Suite) {
    suite.add("datasources::a_scheme_may_be_in_capitals", || {
        let site = script("echo(queryExecute('SELECT 1 AS n').n);");
        let outcome = site.cfmini(&["run", "page.cfm", "--datasource=db=JDBC:SQLite::memory:"]);
        assert_eq!(outcome.success(), "1");
    });
    suite.add("an_unknown_datasource_shows_how_to_define_it", || {
        let site = script("queryExecute('SELECT 1', [], { datasource: 'shop' });");
        let help = ["error[database]", "[shop]", "this.datasources", "--datasource shop="];
        site.cfmini(&["run", "page.cfm"]).reports(1, &help);
        script("queryExecute('SELECT 1');")
            .cfmini(&["run", "page.cfm"])
            .reports(1, &["this.datasource ="]);
    });
    suite.add("the_command_line_wins_over_the_application", command_line_wins);
    suite.add("each_name_in_memory_is_one_database_for_all_requests", one_database_per_name);
    suite.add("no_message_holds_a_password", no_message_holds_a_password);
    suite.add("what_is_left_out_cannot_be_caught", || {
        for query in [
            "'BEGIN'",
            "'SELECT 1 FOR UPDATE SKIP LOCKED'",
            "'SELECT 1', [], { lazy: true }",
            "'SELECT 1', [], { dbType: 'hql' }",
            "'SELECT ?', [{ value: 1, lsit: true }]",
        ] {
            let site = script(&format!("try {{ queryExecute({query}); }} catch (any e) {{}}"));
            let outcome = site.cfmini(&["run", "page.cfm", "--datasource=db=jdbc:sqlite::memory:"]);
            outcome.reports(2, &["is not supported"]);
        }
    });
    #[cfg(not(feature = "postgres"))]
    suite.add("a_build_without_a_driver_says_how_to_get_it", || {
        let arguments = ["run", "page.cfm", "--datasource=db=jdbc:postgresql://127.0.0.1/db"];
        script("queryExecute('SELECT 1');").cfmini(&arguments).reports(2, &["--features postgres"]);
    });
}

fn application(settings: &str) -> String {
    format!("component {{ this.name = 'test'; {settings} }}")
}

fn command_line_wins() {
    let site = script("queryExecute('CREATE TABLE t (n INTEGER)');");
    let settings = "this.datasources.Shop = { class: 'org.sqlite.JDBC', connectionString: 'jdbc:sqlite:own.db' };
                    this.datasource = 'shop';";
    site.write("Application.cfc", application(settings));
    site.cfmini(&["run", "page.cfm", "--datasource", "SHOP=jdbc:sqlite:given.db"]).success();
    assert!(site.path().join("given.db").exists() && !site.path().join("own.db").exists());
    site.cfmini(&["run", "page.cfm"]).success();
    assert!(site.path().join("own.db").exists());
}

fn one_database_per_name() {
    let settings = "this.datasource = { connectionString: 'jdbc:sqlite::memory:' };
                    this.datasources.other = { connectionString: 'jdbc:sqlite::memory:' };";
    let site = Site::new(&[
        ("Application.cfc", &*application(settings)),
        ("make.cfm", "<cfquery>CREATE TABLE t (n INTEGER)</cfquery>"),
        ("other.cfm", "<cfquery datasource='other'>CREATE TABLE t (n INTEGER)</cfquery>"),
    ]);
    site.cfmini(&["run", "make.cfm", "other.cfm"]).success();
    site.cfmini(&["run", "make.cfm", "make.cfm"]).reports(1, &["already exists"]);
}

fn no_message_holds_a_password() {
    let site = script("queryExecute('SELECT 1');");
    // None of these gets as far as a connection.
    for definition in [
        "jdbc:postgresql://127.0.0.1/db?password=hunter2",
        "db=jdbc:oracle:thin:scott/hunter2@127.0.0.1",
        "db=jdbc:postgresql://me:hunter2/x@127.0.0.1/db",
        "db=jdbc:postgresql://127.0.0.1/db?password=x&hunter2",
        "db=jdbc:mysql://127.0.0.1/db;password=hunter2",
        "db=jdbc:sqlite:file:no/such.db?password=hunter2",
    ] {
        let outcome = site.cfmini(&["run", "page.cfm", "--datasource", definition]);
        assert_ne!(outcome.status, Some(0));
        assert!(!outcome.stderr.contains("hunter2"), "{}", outcome.stderr);
    }
}
