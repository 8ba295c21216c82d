//! `cfmini check`: each rule's fixture, the cases, and the command line.
//!
//! A fixture in `tests/check` is named after its rule. A line that must be flagged ends in a comment
//! with the severity, and all other lines must stay silent. The `.out` file beside it is the report;
//! run with `CFMINI_BLESS=1` to write it anew.

mod support;

use std::fs;

use cfmini::check::RULES;
use serde_json::Value;
use support::{Outcome, Site, cfmini, entries, repository};

const RACY: &str = "<cfset application.hits = application.hits + 1>\n";

fn findings(outcome: &Outcome) -> Vec<Value> {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:#?}"))
}

/// `file:line rule` for each finding in the site.
fn places(site: &Site, options: &[&str]) -> Vec<String> {
    let outcome = site.cfmini(&[&["check", ".", "--format", "json"], options].concat());
    let place =
        |it: &Value| format!("{}:{} {}", it["file"], it["line"], it["rule"]).replace('"', "");
    findings(&outcome).iter().map(|it| place(it).replace(r"\\", "/")).collect()
}

fn dialect_for(rule: &str) -> &'static str {
    if rule == "hash-in-lock-name" { "--dialect=article" } else { "--dialect=lucee" }
}

fn marked_lines(fixture: &str) -> Vec<(u64, &str)> {
    let marks = (1..).zip(fixture.lines()).filter_map(|(number, line)| {
        let (code, last) = line.trim_end_matches(" --->").rsplit_once(' ')?;
        let is_mark = ["error", "warning", "note"].contains(&last);
        (is_mark && (code.ends_with("//") || code.ends_with("<!---"))).then_some((number, last))
    });
    marks.collect()
}

#[test]
fn each_rule_flags_the_marked_lines_of_its_fixtures_and_no_others() {
    let all = entries(&repository("tests/check"));
    for rule in RULES {
        let names = all.iter().map(|path| path.file_name().unwrap().to_str().unwrap());
        let fixtures =
            names.filter(|it| it.split('.').next() == Some(rule.name) && !it.ends_with(".out"));
        let fixtures: Vec<_> = fixtures.map(|name| format!("tests/check/{name}")).collect();
        assert!(!fixtures.is_empty(), "{} has no fixture", rule.name);
        for fixture in fixtures {
            let check = |option| {
                cfmini(&["check", &fixture, "--only", rule.name, dialect_for(rule.name), option])
            };
            let found = findings(&check("--format=json"));
            let found = found
                .iter()
                .map(|it| (it["line"].as_u64().unwrap(), it["severity"].as_str().unwrap()));
            let text = fs::read_to_string(repository(&fixture)).unwrap();
            assert_eq!(found.collect::<Vec<_>>(), marked_lines(&text), "{fixture}");

            let (snapshot, report) =
                (repository(&fixture).with_extension("out"), check("--notes").stdout);
            if std::env::var_os("CFMINI_BLESS").is_some() {
                fs::write(&snapshot, &report).unwrap();
            }
            assert_eq!(report, fs::read_to_string(snapshot).unwrap(), "{fixture}");
        }
    }
}

#[test]
fn each_explanation_has_a_bad_example_that_is_flagged_and_a_good_one_that_is_clean() {
    for rule in RULES {
        let check = |code: &str| {
            let site = match code.trim().starts_with("component") {
                true => Site::new(&[("Example.cfc", code)]),
                false => Site::new(&[("example.cfm", format!("<cfscript>{code}</cfscript>"))]),
            };
            places(&site, &[dialect_for(rule.name)])
        };
        assert!(check(rule.bad).iter().any(|it| it.ends_with(rule.name)), "{}", rule.name);
        assert_eq!(check(rule.good), [""; 0], "{}", rule.name);
    }
    let text = cfmini(&["check", "--explain", "lock-upgrade"]).success();
    assert!(
        text.starts_with("lock-upgrade (error)\n") && text.contains("\nGood:\n    lock"),
        "{text}"
    );
    cfmini(&["check", "--explain", "lock-upgade"]).reports(2, &["did you mean `lock-upgrade`?"]);
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = fs::read_to_string(repository("docs/check.md")).unwrap();
    for row in cfmini(&["check", "--list"]).success().lines() {
        let words: Vec<_> = row.split_whitespace().collect();
        assert!(manual.contains(&format!("| `{}` | {} |", words[0], words[1])), "{row}");
    }
}

#[test]
fn faulty_cases_fail_and_clean_ones_pass() {
    let mut missed = vec![];
    let groups = ["engine", "requests", "threads"].map(|it| repository("tests/cases").join(it));
    for case in groups.iter().flat_map(|group| entries(group)) {
        let about: Value =
            serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
        let outcome = cfmini(&["check", case.to_str().unwrap()]);
        assert!(!outcome.stdout.contains("[syntax]"), "{outcome:#?}");
        match (about["verdict"].as_str().unwrap(), outcome.status) {
            ("clean", Some(0)) | ("fault" | "static", Some(1)) => {}
            // These races lie inside one built-in, where `check` does not look.
            ("fault", Some(0)) if case.parent().unwrap().ends_with("engine") => {}
            ("fault", Some(0)) => missed.push(case.file_name().unwrap().display().to_string()),
            _ => panic!("{}: {outcome:#?}", case.display()),
        }
    }
    // The first two files do not show that their instances are shared. The rest get notes.
    let beyond_reading = ["config_reload_bad", "rate_limiter_bad"];
    let noted = ["stock_transfer_bad", "lock_order_bad", "swallowed_error_bad"];
    assert_eq!(missed, [&beyond_reading[..], &noted].concat());
}

#[test]
fn the_unlocked_counter_fails_and_the_locked_one_passes() {
    cfmini(&["check", "samples/counter.cfm"]).reports(1, &["0 errors, 1 warning,"]);
    cfmini(&["check", "samples/counter_locked.cfm", "samples/stock.cfm"]).reports(0, &["2 files"]);
}

#[test]
fn folders_are_walked_in_order_and_past_broken_files() {
    let site = Site::new(&[
        ("z.CFM", RACY),
        ("a/broken.cfm", "<cfif>"),
        ("b.cfm", RACY),
        ("vendor/c.cfm", RACY),
        ("readme.txt", RACY),
        (".gitignore", "vendor/"),
    ]);
    let all = ["a/broken.cfm:1 syntax", "b.cfm:1 unlocked-update", "z.CFM:1 unlocked-update"];
    assert_eq!(places(&site, &[]), all);
    assert_eq!(places(&site, &["b.cfm", "a"]), all);
    assert_eq!(places(&site, &["--skip", "unlocked-update"]), all[..1]);
    site.cfmini(&["check", "vendor/c.cfm"]).reports(1, &["Checked 1 file: 0 errors, 1 warning"]);
}

#[test]
fn a_job_that_cannot_be_done_has_status_2() {
    let site = Site::new(&[("a.cfm", RACY), ("empty/readme.txt", ""), ("bad.json", "[1]")]);
    let outcome = site.cfmini(&["check", "a.cfm", "missing"]);
    outcome.reports(2, &["cannot read missing"]);
    assert!(outcome.stdout.contains("unlocked-update"));
    site.cfmini(&["check", "empty"]).reports(2, &["no CFML files"]);
    site.cfmini(&["check", ".", "--baseline", "bad.json"]).reports(2, &["baseline bad.json"]);
    site.cfmini(&["check", ".", "--only", "nothing"]).reports(2, &["no rule `nothing`"]);
}

#[test]
fn any_encoding_is_checked() {
    let text = format!("café\r\n{RACY}");
    let utf16 =
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    let marked = format!("\u{FEFF}{text}").into_bytes();
    let site = Site::new::<Vec<u8>>(&[("a.cfm", marked), ("b.cfm", utf16), ("c.cfm", latin1)]);
    let racy = |file| format!("{file}.cfm:2 unlocked-update");
    assert_eq!(places(&site, &[]), [racy("a"), racy("b"), "c.cfm:1 encoding".into(), racy("c")]);
}

#[test]
fn utf16_without_its_mark_does_not_pass_for_clean() {
    let bytes = Vec::from_iter(RACY.encode_utf16().flat_map(u16::to_le_bytes));
    let outcome = Site::new(&[("a.cfm", bytes)]).cfmini(&["check", "."]);
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stdout.starts_with("error[encoding]"), "{}", outcome.stdout);
}

#[test]
fn notes_are_shown_on_request_and_never_fail() {
    let site = Site::new(&[("a.cfm", "<cfset application.mode = 1>")]);
    let quiet = site.cfmini(&["check", "."]);
    quiet.reports(0, &["1 note (shown with --notes)"]);
    assert_eq!(quiet.stdout, "");
    let github = site.cfmini(&["check", ".", "--notes", "--format", "github"]);
    assert_eq!(github.status, Some(0));
    assert!(github.stdout.starts_with("::notice file=a.cfm,line=1,col=8,title=unlocked-write::"));
}

#[test]
fn comments_silence_a_line_or_a_file() {
    let lines = "<cfscript>
        application.a++; // cfmini-ignore unlocked-update -- only the scheduler runs this
        application.b++;
        /* cfmini-ignore */
        application.c++;
        application.d++; // cfmini-ignore missing-var, slow-lock
        application.e &= 'cfmini-ignore';
        // cfmini-ignore unlocked-updat
        </cfscript>";
    let file = format!("{RACY}<!--- cfmini-ignore-file unlocked-update --->");
    let site = Site::new(&[("a.cfm", lines), ("b.cfm", &file)]);
    let racy = |line| format!("a.cfm:{line} unlocked-update");
    assert_eq!(places(&site, &[]), [racy(3), racy(6), racy(7), "a.cfm:8 unknown-rule".into()]);
}

#[test]
fn a_baseline_hides_old_findings_wherever_they_move() {
    let site = Site::new(&[("src/a.cfm", RACY)]);
    site.cfmini(&["check", "src", "--write-baseline", "known.json"]).reports(0, &["1 finding"]);
    site.write("src/a.cfm", format!("\n\n   {RACY}"));
    let arguments = ["check", ".", "--baseline", "../known.json"];
    support::outcome(&mut support::command(&site.path().join("src"), arguments))
        .reports(0, &["1 more in the baseline"]);
    site.write("src/a.cfm", RACY.repeat(2));
    site.write("src/b.cfm", RACY);
    let new = ["src/a.cfm:2 unlocked-update", "src/b.cfm:1 unlocked-update"];
    assert_eq!(places(&site, &["--baseline", "known.json"]), new);
}

#[test]
fn the_nearest_application_sets_the_local_mode() {
    let leaky = "component { function f() { x = 1; } }";
    let site = Site::new(&[
        ("application.CFC", "component { this.localMode = 'modern'; }"),
        ("model/A.cfc", leaky),
        ("old/Application.cfc", "component {}"),
        ("old/B.cfc", leaky),
    ]);
    assert_eq!(places(&site, &[]), ["old/B.cfc:1 missing-var"]);
}

#[test]
fn tangled_calls_end() {
    let function = |n| format!("function f{n}(x) {{ f{0}(x); return f{0}(f{n}(x)) + 1; }}", n + 1);
    let functions: String = (0..300).map(function).collect();
    let last = "function f300(x) { application.n = f0(application.n); }";
    let site = Site::new(&[("A.cfc", format!("component {{ {functions} {last} }}"))]);
    assert_eq!(places(&site, &[]), ["A.cfc:1 unlocked-update"]);
}

#[test]
fn an_inline_component_is_checked_too() {
    let page = "<cfscript>counter = new component {
        function hit() { application.hits = application.hits + 1; }
    };</cfscript>";
    assert_eq!(places(&Site::new(&[("a.cfm", page)]), &[]), ["a.cfm:2 unlocked-update"]);
}
