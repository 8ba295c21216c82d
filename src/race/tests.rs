//! Holds the reduced search against plain enumeration, on small programs made at random.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::analysis::deadlock;
use super::turn::Turn;
use super::*;
use crate::server::Site;
use crate::syntax::Dialect;

/// A program with more schedules than this takes too long to enumerate.
const MOST_SCHEDULES: usize = 1_500;

const SETUP: &str = "application.x = 0; application.y = 0; application.list = [];";

/// Each keeps what it sees in the private `seen`.
fn simple_statement() -> impl Strategy<Value = String> {
    let statements = [
        "seen &= application.@;",
        "application.@ = len(seen) + 1;",
        "application.@ += 2;",
        "if (application.@ == 0) application.y = 7;",
        "seen &= structKeyExists(application, 'k@');",
        "application.k@ = 1;",
        "structDelete(application, 'k@');",
        "seen &= structCount(application);",
        "arrayAppend(application.list, '@');",
        "seen &= arrayLen(application.list);",
        "arrayClear(application.list);",
        "sleep(10);",
    ];
    let variable = prop_oneof![3 => Just("x"), 1 => Just("y")];
    (prop::sample::select(statements.to_vec()), variable)
        .prop_map(|(code, name)| code.replace('@', name))
}

fn statement() -> impl Strategy<Value = String> {
    simple_statement().prop_recursive(2, 3, 2, |inner| {
        let lock = prop::sample::select(vec![
            "name='a'",
            "name='a'",
            "name='b'",
            "name='a' type='readonly'",
        ]);
        (lock, prop::collection::vec(inner, 1..=2))
            .prop_map(|(lock, body)| format!("lock {lock} timeout=5 {{\n{}\n}}", body.join("\n")))
    })
}

fn requests() -> impl Strategy<Value = Vec<Vec<String>>> {
    let request = |most| prop::collection::vec(statement(), 1..=most);
    prop_oneof![prop::collection::vec(request(2), 2), prop::collection::vec(request(1), 3)]
}

fn program(folder: &std::path::Path, requests: &[Vec<String>]) -> Program {
    let bodies =
        requests.iter().map(|body| format!("seen = '';\n{}\nwriteOutput(seen);", body.join("\n")));
    let write = |(number, body): (usize, String)| {
        let path = folder.join(format!("page{number}.cfm"));
        std::fs::write(&path, format!("<cfscript>\n{body}\n</cfscript>")).unwrap();
        path.display().to_string()
    };
    let paths: Vec<_> = bodies.chain([SETUP.into()]).enumerate().map(write).collect();
    let (site, mut pages) = Site::for_pages(&paths, Dialect::Lucee).unwrap();
    Program {
        site,
        before: pages.pop(),
        pages,
        after: None,
        same_session: false,
        servers: 1,
        datasources: vec![],
        caveats: Default::default(),
    }
}

/// The outcome of every schedule, and whether any has a deadlock.
fn enumerate(runner: Runner) -> Option<(BTreeSet<u64>, bool)> {
    let (mut outcomes, mut deadlocks) = (BTreeSet::new(), false);
    // For each choice of the last run, how many options are left after the one that it took.
    let mut left: Vec<usize> = vec![];
    for _ in 0..MOST_SCHEDULES {
        let mut depth = 0;
        let mut next_in_order = |turn: &Turn| {
            // The steps with which a page starts touch nothing, and would only multiply the count.
            let is_starting = |&&task: &&usize| {
                let lane = &turn.world.lanes[task];
                !lane.span.is_in_source() && turn.world.is_ready(task)
            };
            if let Some(&task) = turn.options.iter().find(is_starting) {
                return Some(task);
            }
            if depth == left.len() {
                left.push(turn.options.len() - 1);
            }
            depth += 1;
            Some(turn.options[left[depth - 1]])
        };
        let run = runner.run(&mut next_in_order).unwrap();
        if deadlock(&run.trace).is_some() {
            deadlocks = true;
        } else {
            outcomes.insert(run.outcome().fingerprint);
        }
        while left.pop_if(|left| *left == 0).is_some() {}
        match left.last_mut() {
            Some(last) => *last -= 1,
            None => return Some((outcomes, deadlocks)),
        }
    }
    None
}

/// Few cases, unless `PROPTEST_CASES` asks for a longer run.
fn config() -> Config {
    let usual = Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { 24 };
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_reduced_search_finds_what_enumeration_finds(requests in requests()) {
        compare(&requests)?;
    }
}

fn compare(requests: &[Vec<String>]) -> std::result::Result<(), TestCaseError> {
    let folder = tempfile::tempdir().unwrap();
    let program = program(folder.path(), requests);
    let Prepared { runner, baseline, runs, .. } = prepare(Runner::new(&program, 0)).unwrap();
    let expected: Vec<_> = runs.iter().map(|run| run.outcome().fingerprint).collect();
    let (outcomes, deadlocks) =
        enumerate(runner).ok_or(TestCaseError::reject("too many schedules"))?;

    let options = Options::default();
    let judge = Judge::new(runner, &baseline, &options);
    let mut search = Search::new(runner, &baseline, judge, Some(100_000), &|_| {});
    prop_assert_eq!(search.run(vec![]).unwrap(), Coverage::Exhaustive);
    let findings = &search.judge.findings;
    let found_deadlock = findings.iter().any(|it| matches!(it.cause, cause::Cause::Deadlock(_)));
    prop_assert_eq!(found_deadlock, deadlocks);
    prop_assert_eq!(&search.outcomes, &outcomes);

    // Only locks and appends can give an unexpected outcome without a conflict.
    let is_unexpected = outcomes.iter().any(|outcome| !expected.contains(outcome));
    let code = requests.concat().concat();
    if !deadlocks && (!is_unexpected || !(code.contains("lock") || code.contains("Append"))) {
        prop_assert_eq!(!findings.is_empty(), is_unexpected);
    }
    Ok(())
}
