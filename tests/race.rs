//! The verdicts of `cfmini race`.
//!
//! A page in `tests/race/correct` must be found clean, and one in `tests/race/faulty` must not. Its
//! first line holds the arguments, where `?x=1` is the page itself with that query. In a faulty page a
//! comment such as `// lost-update` marks each line that a fault of that kind may be pinned on.

mod support;

use std::fs;
use std::path::Path;

use serde_json::Value;
use support::{Site, command, entries, outcome, repository};

/// A small part of the usual budget, so that a debug build gets through every page quickly.
const BUDGET: &str = "--schedules=120";

/// The faults, having checked the exit status.
fn faults(folder: &Path, arguments: &[String], more: &[&str]) -> Vec<Value> {
    let run = outcome(command(folder, ["race", "--format=json"]).args(arguments).args(more));
    let report: Value =
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{arguments:?}: {run:#?}"));
    let faults = report["faults"].as_array().unwrap().clone();
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (Some(i32::from(!faults.is_empty())), ""),
        "{arguments:?}"
    );
    faults
}

/// The faults, each of which has been seen to replay.
fn replayed_faults(folder: &Path, arguments: &[String], more: &[&str]) -> Vec<Value> {
    let found = faults(folder, arguments, more);
    for fault in &found {
        let again = faults(folder, arguments, &["--replay", fault["replay"].as_str().unwrap()]);
        assert!(
            again
                .iter()
                .any(|same| same["replay"] == fault["replay"] && same["kind"] == fault["kind"]),
            "{fault:#} became {again:#?}"
        );
    }
    found
}

/// `file:line` for each place of a fault.
fn places(fault: &Value) -> Vec<String> {
    let places = fault["places"].as_array().unwrap().iter();
    places.map(|place| format!("{}:{}", place["file"].as_str().unwrap(), place["line"])).collect()
}

/// In a family with `one_cause`, a faulty case must get just one report.
fn judge_cases(family: &str, one_cause: bool) {
    for folder in entries(&repository("tests/cases").join(family)) {
        let case: Value =
            serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        let texts = |field: &str| {
            case[field].as_array().into_iter().flatten().map(|it| it.as_str().unwrap().to_string())
        };
        let mut arguments: Vec<_> = texts("requests").collect();
        for option in ["before", "login", "after"] {
            arguments.extend(case[option].as_str().map(|page| format!("--{option}={page}")));
        }
        arguments.extend(case["servers"].as_u64().map(|count| format!("--servers={count}")));
        arguments.extend((case["same_session"] == true).then(|| "--same-session".into()));

        let found = replayed_faults(&folder, &arguments, &[BUDGET]);
        assert_eq!(
            if one_cause { found.len() } else { found.len().min(1) },
            usize::from(case["verdict"] == "fault"),
            "{}: {found:#?}",
            folder.display()
        );
        let named: Vec<_> = found.iter().flat_map(places).collect();
        let is_blamed =
            texts("blame").next().is_none() || texts("blame").any(|line| named.contains(&line));
        assert!(is_blamed, "{}: {named:?}", folder.display());
    }
}

#[test]
fn the_cases_between_requests_get_their_verdicts() {
    judge_cases("requests", true);
}

#[test]
fn the_cases_between_threads_get_their_verdicts() {
    judge_cases("threads", true);
}

#[test]
fn the_cases_for_each_rule_get_their_verdicts() {
    judge_cases("verdicts", false);
}

#[test]
fn the_cases_inside_built_ins_get_their_verdicts() {
    judge_cases("engine", false);
}

#[test]
fn classic_bugs_are_found_on_any_seed_and_their_twins_pass() {
    let folder = repository("tests/race/classics");
    for page in entries(&folder) {
        let name = [page.file_name().unwrap().display().to_string()];
        if name[0].ends_with("_good.cfm") {
            assert!(faults(&folder, &name, &[BUDGET]).is_empty(), "{name:?}");
            continue;
        }
        for seed in ["--seed=1", "--seed=2"] {
            assert!(!faults(&folder, &name, &[BUDGET, seed]).is_empty(), "{name:?} {seed}");
        }
    }
}

/// The page's name, its text and its faults.
fn race_page(page: &Path) -> (String, String, Vec<Value>) {
    let (name, text) =
        (page.file_name().unwrap().display().to_string(), fs::read_to_string(page).unwrap());
    let header =
        text.strip_prefix("<!--- race: ").and_then(|rest| rest.split_once(" --->")).unwrap().0;
    let argument =
        |word: &str| if word.starts_with('?') { format!("{name}{word}") } else { word.into() };
    let arguments: Vec<_> = header.split(' ').map(argument).collect();
    let found = replayed_faults(page.parent().unwrap(), &arguments, &[BUDGET]);
    (name, text, found)
}

#[test]
fn correct_idioms_raise_no_alarm() {
    for page in entries(&repository("tests/race/correct")) {
        let (name, _, found) = race_page(&page);
        assert!(found.is_empty(), "{name}: {found:#?}");
    }
}

#[test]
fn harder_faults_are_found_where_they_are_marked() {
    for page in entries(&repository("tests/race/faulty")) {
        let (name, text, found) = race_page(&page);
        assert!(!found.is_empty(), "{name}");
        for fault in &found {
            let mark = format!("// {}", fault["kind"].as_str().unwrap());
            let marked = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with(&mark));
            let mut marked = marked.map(|(number, _)| format!("{name}:{number}"));
            assert!(marked.any(|line| places(fault).contains(&line)), "{name}: {fault:#}");
        }
    }
}

#[test]
fn of_the_samples_only_the_unlocked_counter_is_at_fault() {
    let expected = [
        ("counter", 1),
        ("counter_locked", 0),
        ("stock", 0),
        ("lock_timeout", 0),
        ("readonly_vs_exclusive", 0),
    ];
    for (sample, count) in expected {
        let name = format!("{sample}.cfm");
        let page = fs::read_to_string(repository("samples").join(&name)).unwrap();
        // The counters take seconds in a debug build, and the README's example races one in full.
        let site = Site::new(&[(&name, page.replace("bilTambahan = 2000", "bilTambahan = 20"))]);
        let found = faults(site.path(), &[name], &["--schedules=6"]);
        assert_eq!(found.len(), count, "{sample}: {found:#?}");
    }
}
