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
fn the_fix_fits_the_fault() {
    let read = "seen = application.n ?: 0;";
    let write = "application.n = seen + 1;";
    let cases = [
        (format!("{read} {write}"), "inside one exclusive lock"),
        (format!("lock name='n' type='readonly' {{ {read} {write} }}"), "make the lock \"n\" exclusive"),
        (format!("lock name='n' {{ {read} }} lock name='n' {{ {write} }}"), "without a break"),
        (format!("lock scope='session' {{ {read} {write} }}"), "its own copy of the session lock"),
        ("if (isNull(application.id)) lock name='n' { application.id = createUUID(); } echo(application.id);".into(), "test again inside"),
    ];
    let published = "if (isNull(application.s)) lock name='n' {
        if (isNull(application.s)) { application.s = {}; application.s.rate = 6; }
    } echo(application.s.rate);";
    for (code, fix) in cases.into_iter().chain([(published.into(), "only when it is complete")]) {
        let report = json(&script(&code), &["race", "page.cfm"]);
        assert!(
            report["faults"][0]["details"]["help"].as_str().unwrap().contains(fix),
            "{report:#}"
        );
    }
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
fn a_note_shows_where_the_other_request_got_in() {
    let site = script(
        "lock name='n' timeout=5 { server.n = (server.n ?: 0) + 1; }
         lock name='n' timeout=5 { writeOutput(server.n); }",
    );
    let report = site.cfmini(&["race", "page.cfm"]);
    for part in ["got in after request", "hold one lock from page.cfm:2 to page.cfm:3"] {
        assert!(report.stdout.contains(part), "{}", report.stdout);
    }
    assert_eq!(report.status, Some(0));
}
