//! The reports, replays, timelines and refusals of `cfmini race`.

mod support;

use serde_json::Value;
use support::{Site, command, outcome};

const BUY: &str = "\
<cfscript>
left = application.stock[url.item];
application.stock[url.item] = left - 1;
</cfscript>";

const RACE: [&str; 4] = ["race", "buy.cfm?item=A1", "--before", "setup.cfm"];

fn shop() -> Site {
    Site::new(&[("buy.cfm", BUY), ("setup.cfm", "<cfset application.stock = { A1: 10 }>")])
}

fn script(code: &str) -> Site {
    Site::new(&[("page.cfm", format!("<cfscript>\n{code}\n</cfscript>"))])
}

fn json(site: &Site, arguments: &[&str]) -> Value {
    serde_json::from_str(&site.cfmini(&[arguments, &["--format=json"]].concat()).stdout).unwrap()
}

#[test]
fn the_report_in_the_manual_is_the_real_one() {
    let report = shop().cfmini(&RACE);
    assert_eq!((report.status, report.stderr.as_str()), (Some(1), ""));
    assert!(include_str!("../docs/race.md").contains(&report.stdout), "{}", report.stdout);
}

#[test]
fn a_replay_tells_the_steps_until_the_code_is_fixed() {
    let site = shop();
    let report = json(&site, &RACE);
    let replay =
        [&RACE[..], &["--replay", report["faults"][0]["replay"].as_str().unwrap()]].concat();
    let told = site.cfmini(&replay);
    assert_eq!(told.status, Some(1));
    assert!(
        told.stdout.starts_with(
            "1. request 1  buy.cfm:2  read 10 from application.stock.A1\n2. request 2"
        ),
        "{}",
        told.stdout
    );

    site.write("buy.cfm", format!("<cflock name='stock' timeout='5'>{BUY}</cflock>"));
    site.cfmini(&replay).reports(2, &["no longer fits"]);
    site.cfmini(&[&RACE[..], &["--replay", "1a04"]].concat()).reports(2, &["not a replay token"]);
    assert!(site.cfmini(&RACE).success().contains("The search was exhaustive"));
}

#[test]
fn github_gets_an_annotation_on_the_line() {
    let report = shop().cfmini(&[&RACE[..], &["--format=github"]].concat());
    assert!(
        report.stdout.starts_with("::error file=buy.cfm,line=3,col=1,title=lost-update::"),
        "{report:?}"
    );
}

#[test]
fn an_ignored_race_is_named_and_passes() {
    let report = shop().cfmini(&[&RACE[..], &["--ignore", "application.stock"]].concat()).success();
    assert!(report.contains("ignored on application.stock.A1"), "{report}");
}

#[test]
fn two_causes_get_two_reports() {
    let site = script(
        "application.a = (application.a ?: 0) + 1;\napplication.b = (application.b ?: 0) + 1;",
    );
    let report = json(&site, &["race", "page.cfm"]);
    let mut variables: Vec<_> =
        report["faults"].as_array().unwrap().iter().map(|it| it["variable"].as_str()).collect();
    variables.sort();
    assert_eq!(variables, [Some("application.a"), Some("application.b")]);
}

#[test]
fn the_report_is_the_same_on_any_number_of_cores() {
    let site = script("for (i = 1; i <= 3; i++) application.n = (application.n ?: 0) + i;");
    let on = |cores| {
        let arguments = ["race", "page.cfm", "page.cfm", "page.cfm", "--schedules=150"];
        outcome(command(site.path(), arguments).env("RAYON_NUM_THREADS", cores))
    };
    assert_eq!(on("1").status, Some(1));
    assert_eq!(on("1"), on("3"));
}

#[test]
fn a_page_that_cannot_run_gets_no_verdict() {
    let refused = |code, phrases| script(code).cfmini(&["race", "page.cfm"]).reports(2, phrases);
    refused("echo(missing);", &["MISSING", "even when the page runs alone"]);
    refused("if (", &["page.cfm:"]);
    refused("thread name='t' { sleep(5); } thread action='join'; throw('broken');", &["broken"]);
    let only_in_a_race = "application.busy = true; application.busy = false;
        if (application.busy) try { cfhttp(url='x'); } catch (any e) {}";
    refused(only_in_a_race, &["cfhttp", "not supported"]);
    refused("thread name='t' { cfhttp(url='x'); }", &["cfhttp", "not supported"]);
    let handled = script("echo(missing);");
    handled.write("Application.cfc", "component { function onError() { echo('Sorry'); } }");
    handled.cfmini(&["race", "page.cfm"]).reports(2, &["MISSING"]);
    refused("while (true) sleep(1000);", &["even when"]);
}

#[test]
fn a_timeline_keeps_the_users_text_as_text() {
    let site = script(
        "lock name='<script>' & createUUID() { seen = application['<b>'] ?: '</svg>';
         application['<b>'] = seen & '<img src=x>'; }",
    );
    assert_eq!(site.cfmini(&["race", "page.cfm?<i>", "--timeline", "out.html"]).status, Some(1));
    let html = std::fs::read_to_string(site.path().join("out.html")).unwrap();
    assert!(html.contains("&lt;img src=x&gt;") && html.contains("lost-update"));
    assert!(["<script", "<img", "<i>"].iter().all(|markup| !html.contains(markup)), "{html}");
}

#[test]
fn the_timeline_of_a_long_run_stays_small() {
    let site = Site::new(&[("counter.cfm", include_str!("../samples/counter.cfm"))]);
    let drawn = site.cfmini(&["run", "counter.cfm", "--seed=3", "--timeline=out.html"]).success();
    assert_eq!(drawn, site.cfmini(&["run", "counter.cfm", "--seed=3"]).success());
    let html = std::fs::read_to_string(site.path().join("out.html")).unwrap();
    assert!(
        html.contains("thread t8") && html.contains("application.kira") && html.len() < 400_000
    );
}

#[test]
fn a_note_shows_where_another_thread_got_in() {
    let site = script(
        "n = 0; for (name in ['a', 'b']) thread name=name {
            lock name='n' timeout=5 { variables.n++; }
            lock name='n' timeout=5 { thread.saw = variables.n; }
        }
        thread action='join'; echo(cfthread.a.saw & cfthread.b.saw);",
    );
    let report = site.cfmini(&["race", "page.cfm", "--strict"]).success();
    assert!(report.contains("note[timing]") && report.contains("got in after thread"), "{report}");
}

#[test]
fn a_warning_fails_only_a_strict_run() {
    let site = script(
        "lock name='n' timeout=5 { server.n = (server.n ?: 0) + 1; }
         lock name='n' timeout=5 { writeOutput(server.n); }",
    );
    let report = json(&site, &["race", "page.cfm"]);
    assert!(
        report["faults"][0].is_null() && report["warnings"][0]["replay"].is_string(),
        "{report:#}"
    );
    assert!(site.cfmini(&["race", "page.cfm"]).success().contains("No fault and 1 warning"));
    assert_eq!(site.cfmini(&["race", "page.cfm", "--strict"]).status, Some(1));
}

#[test]
fn a_fault_that_needs_an_overlap_with_the_sessions_start_is_a_warning() {
    let site = script("echo(session.cart.len());");
    site.write("Application.cfc", "component { this.sessionManagement = true; function onSessionStart() { session.cart = []; } }");
    let report = json(&site, &["race", "page.cfm", "--same-session"]);
    let note = report["warnings"][0]["details"]["note"].as_str().unwrap_or_default();
    assert!(report["faults"][0].is_null() && note.contains("Adobe"), "{report:#}");
    assert_eq!(json(&site, &["race", "page.cfm"])["warnings"][0], Value::Null);
}

#[test]
fn a_clean_report_says_what_was_tested() {
    let apart = script("echo(1);").cfmini(&["race", "page.cfm"]).success();
    assert!(apart.starts_with("The requests wrote nothing that another reads"), "{apart}");
    let site = script(
        "lock name='a' timeout=5 { cfheader(statusCode = isNull(application.seat) ? 201 : 409); application.seat = 1; }",
    );
    let report = site.cfmini(&["race", "page.cfm"]).success();
    assert!(report.contains("request 1, page.cfm: status 201 or 409"), "{report}");
    assert!(report.ends_with("shared: application.seat\n"), "{report}");
    assert_eq!(json(&site, &["race", "page.cfm"])["responses"][1]["status"], 409);
}

#[test]
fn requests_that_test_nothing_get_no_verdict() {
    let refused = |code, phrases| script(code).cfmini(&["race", "page.cfm"]).reports(2, phrases);
    refused("try { nope(); } catch (any e) { cfheader(statusCode=500); }", &["answers 500"]);
    refused(
        "application.n = (application.n ?: 0) + 1; cfheader(statusCode=404);",
        &["answers 404"],
    );
    refused(
        "session.back = 1; location('login.cfm', false);",
        &["redirects, to login.cfm", "--login"],
    );

    let site = script("echo(1);");
    site.write("no.cfm", "<cfheader statusCode='403'>");
    site.write("away.cfm", "<cflocation url='login.cfm'>");
    site.write("case.json", "{}");
    site.cfmini(&["race", "page.cfm", "no.cfm"]).reports(2, &["no.cfm answers 403"]);
    site.cfmini(&["race", "page.cfm", "--login=no.cfm"])
        .reports(2, &["`--login` request must succeed"]);
    site.cfmini(&["race", "page.cfm", "--before=no.cfm"])
        .reports(2, &["`--before` request must succeed"]);
    site.cfmini(&["race", "page.cfm", "--after=away.cfm"]).reports(2, &["away.cfm only redirects"]);
    site.cfmini(&["race", "case.json"]).reports(2, &["case.json"]);
    site.cfmini(&["race", "page.cfm", "--replay=rr44AAgQD"])
        .reports(2, &["from an earlier release"]);
}

#[test]
fn set_up_requests_run_in_order_and_a_login_in_each_session() {
    let site = script(
        "if (application.steps != 'ab' & session.user & session.user) throw(application.steps);",
    );
    site.write("step.cfm", "<cfset application.steps = (application.steps ?: '') & form.n><cfset session.user = form.n>");
    let [a, b, c] = ["a", "b", "c"].map(|step| format!("POST step.cfm n={step}"));
    site.cfmini(&["race", "page.cfm", "--before", &a, "--before", &b, "--login", &c]).success();
}

#[test]
fn every_schedule_starts_from_the_same_state() {
    let site = script(
        "lock name='all' timeout=5 {
            seen = [++application.deep.list[1].n, ++Tally::n, queryExecute('SELECT * FROM t').recordCount + 1];
            queryExecute('INSERT INTO t VALUES (1)');
            if (seen.toList() != '1,1,1' && seen.toList() != '2,2,2' && seen.toList() != '3,3,3') throw(seen.toList());
            sessionInvalidate();
        }",
    );
    site.write("Tally.cfc", "component { static { static.n = 0; } }");
    site.write(
        "Application.cfc",
        "component {
            this.sessionManagement = true;
            this.datasources.db = { connectionString: 'jdbc:sqlite::memory:' };
            this.datasource = 'db';
            function onApplicationStart() { application.deep = { list: [{ n: 0 }] }; queryExecute('CREATE TABLE t (n INT)'); }
        }",
    );
    let report = site.cfmini(&["race", "page.cfm", "page.cfm", "page.cfm"]).success();
    assert!(report.contains("The search was exhaustive"), "{report}");
}

#[test]
fn a_race_in_the_constructor_of_the_application_is_not_lost_to_start_up() {
    let site = script("echo(server.id);");
    site.write("Application.cfc", "component { if (isNull(server.id)) { server.made = (server.made ?: 0) + 1; server.id = 1; } function onApplicationStart() {} }");
    assert_eq!(site.cfmini(&["race", "page.cfm"]).status, Some(1));
}

#[test]
fn eight_different_requests_get_a_verdict() {
    let race = |code| {
        let requests = (1..=8).map(|number| format!("page.cfm?n={number}"));
        let arguments = ["race".into(), "--schedules=60".into()].into_iter().chain(requests);
        outcome(&mut command(script(code).path(), arguments)).status
    };
    let draw =
        "application.last = (application.last ?: 0) + 1; echo(application.last & ' for ' & url.n);";
    assert_eq!(race(draw), Some(1));
    assert_eq!(race(&format!("lock name='a' timeout=5 {{ {draw} }}")), Some(0));
}

#[test]
fn a_crash_is_named_and_a_long_path_is_shortened() {
    let site = script(
        "node = application.chain; while (node.keyExists('next')) node = node.next;\nnode.delete('n');\nnode.n = 1;\necho(node.n);",
    );
    site.write("setup.cfm", "<cfscript>node = application.chain = {}; loop times=90 { node.next = {}; node = node.next; }</cfscript>");
    let report = json(&site, &["race", "page.cfm", "--before=setup.cfm"]);
    let [error, variable] =
        [&report["faults"][0]["details"]["error"], &report["faults"][0]["variable"]]
            .map(|it| it.as_str().unwrap());
    assert!(
        error.contains("failed with expression: ") && error.ends_with("at page.cfm:5"),
        "{error}"
    );
    assert!(
        variable.starts_with("application.…")
            && variable.ends_with(".next.n")
            && variable.len() < 80,
        "{variable}"
    );
}

#[test]
fn no_format_shows_a_secret() {
    let site = script(
        "if (isNull(application.gateway)) {
            application.gateway = {};
            application.gateway.password = 'typed-in-the-code';
            application.gateway.key = server.system.environment.DEMO_KEY;
        }
        application.copy = server.system.environment.REGION & application.gateway.key & form.token & application.gateway.password;
        cfcookie(name='auth_token', value=reverse('tuo-dednah') & len(application.gateway));
        echo(application.copy);",
    );
    let secrets = [
        "typed-in-the-code",
        "from-the-environment",
        "eu9",
        "sent-in-a-form",
        "handed-out",
        "in-the-url",
    ];
    for more in ["--format=text", "--format=json", "--format=github", "--timeline=out.html"] {
        let arguments = [
            "race",
            "POST page.cfm token=sent-in-a-form",
            "--datasource=db=jdbc:postgresql://host/db?password=in-the-url",
            more,
        ];
        let run = outcome(
            command(site.path(), arguments).env("DEMO_KEY", secrets[1]).env("REGION", secrets[2]),
        );
        let shown = format!("{run:?}{:?}", std::fs::read_to_string(site.path().join("out.html")));
        assert!(
            run.status == Some(1) && run.stdout.contains("put the real value back for <token>"),
            "{run:#?}"
        );
        assert!(secrets.iter().all(|secret| !shown.contains(secret)), "{shown}");
    }
}

#[test]
fn what_a_secret_holds_is_secret_too() {
    let site = script(
        "if (isNull(application.apiKeys)) application.apiKeys = { mail: [reverse('detsen') & url.n & '-inside'] };
        session.pin = 4710 + 1;
        echo(serializeJSON([application.apiKeys, session.pin, { access_token: reverse('dedoc-ylno') }]));",
    );
    let run = site.cfmini(&["race", "page.cfm?n=1", "page.cfm?n=2"]);
    assert_eq!(run.status, Some(1), "{run:#?}");
    assert!(["nested", "4711", "only-coded"].iter().all(|it| !run.stdout.contains(it)), "{run:#?}");
}

#[test]
fn a_refusal_shows_no_secret_either() {
    let site = script(
        "application.apiKey = reverse('terces-a'); throw('cannot use ' & application.apiKey);",
    );
    site.cfmini(&["race", "page.cfm"]).reports(2, &["cannot use <apikey>"]);
}
