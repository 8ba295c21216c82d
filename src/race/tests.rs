//! Properties of the search and the judge, on small programs made at random.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::analysis::deadlock;
use super::cause::Cause;
use super::turn::Turn;
use super::*;
use crate::server::open_pages;
use crate::syntax::Dialect;

/// A program with more schedules than this takes too long to enumerate.
const MOST_SCHEDULES: usize = 2_500;

const SETUP: &str =
    "application.x = 0; application.y = 0; application.hits = 0; application.list = [];
    application.n = createObject('java', 'java.util.concurrent.atomic.AtomicInteger').init(0);";

type Checked = std::result::Result<(), TestCaseError>;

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
        "seen &= application.n.compareAndSet(0, 1);",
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
            "name='b' throwOnTimeout=false",
        ]);
        (lock, prop::collection::vec(inner, 1..=2))
            .prop_map(|(lock, body)| format!("lock {lock} timeout=5 {{\n{}\n}}", body.join("\n")))
    })
}

/// The code of each request.
fn requests() -> impl Strategy<Value = Vec<String>> {
    let request = |most| prop::collection::vec(statement(), 1..=most).prop_map(|it| it.join("\n"));
    let with_future = (request(1), request(1)).prop_map(|(own, other)| {
        let future = format!("f = runAsync(() => {{ var seen = ''; {other}\nreturn seen; }});");
        vec![format!("{future}\n{own}\nseen &= f.isDone() & f.get();")]
    });
    prop_oneof![
        3 => prop::collection::vec(request(2), 2),
        2 => prop::collection::vec(request(1), 3),
        1 => with_future,
    ]
}

fn program(folder: &std::path::Path, requests: &[String]) -> Program {
    let bodies = requests.iter().map(|body| format!("seen = '';\n{body}\nwriteOutput(seen);"));
    let write = |(number, body): (usize, String)| {
        let path = folder.join(format!("page{number}.cfm"));
        std::fs::write(&path, format!("<cfscript>\n{body}\n</cfscript>")).unwrap();
        path.display().to_string()
    };
    let paths: Vec<_> = bodies.chain([SETUP.into()]).enumerate().map(write).collect();
    let (project, mut pages) = open_pages(&paths, Dialect::Lucee).unwrap();
    Program {
        project,
        before: pages.split_off(requests.len()),
        login: None,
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
            outcomes.insert(run.outcome.fingerprint);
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
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { 40 };
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_exhaustive_search_has_the_outcomes_of_plain_enumeration(requests in requests()) {
        compare_with_enumeration(&requests)?;
    }

    #[test]
    fn more_budget_never_loses_a_fault(requests in requests(), small in 1..12_usize, more in 1..60_usize) {
        let folder = tempfile::tempdir().unwrap();
        let program = program(folder.path(), &requests);
        let [few, many] = [small, small + more].map(|schedules| {
            faults(&program, Options { schedules: Some(schedules), ..Options::default() })
        });
        prop_assume!(few.is_some());
        prop_assert!(many.as_ref().zip(few.as_ref()).is_some_and(|(many, few)| few.is_subset(many)), "{few:?} became {many:?}");
    }

    #[test]
    fn ignoring_another_variable_never_loses_a_fault(requests in requests(), form in 0..3_usize) {
        let beside = |code: &String| match form {
            0 => format!("application.hits++;\n{code}"),
            1 => format!("hits = application.hits;\n{code}\napplication.hits = hits + 1;"),
            _ => format!("application.hits++;\n{code}\nwriteOutput(application.hits & ' ');"),
        };
        let [plain, with_hits] = [requests.clone(), requests.iter().map(beside).collect()].map(|requests| {
            let folder = tempfile::tempdir().unwrap();
            let options = Options { ignore: vec!["hits".into()], ..Options::default() };
            faults(&program(folder.path(), &requests), options).map(|faults| !faults.is_empty())
        });
        prop_assert!(plain != Some(true) || with_hits == Some(true));
    }
}

/// The replay token of each fault, if there is a verdict.
fn faults(program: &Program, options: Options) -> Option<BTreeSet<String>> {
    let report = examine(program, &options, &|_| {}).ok()?;
    Some(report.faults.into_iter().map(|fault| fault.replay).collect())
}

fn compare_with_enumeration(requests: &[String]) -> Checked {
    let folder = tempfile::tempdir().unwrap();
    let program = program(folder.path(), requests);
    let stages = Stages::new(&program, 0);
    let Prepared { runner, orders, runs } = prepare(&stages).unwrap();
    let (outcomes, deadlocks) =
        enumerate(runner).ok_or(TestCaseError::reject("too many schedules"))?;

    let options = Options::default();
    let judge = Judge::new(runner, orders, &options);
    let mut search = Search::new(runner, judge, Some(100_000), &|_| {});
    prop_assert_eq!(search.run(runs).unwrap(), Coverage::Exhaustive);
    let found_deadlock = search.judge.findings().any(|it| matches!(it.cause, Cause::Deadlock(_)));
    prop_assert_eq!(found_deadlock, deadlocks);
    prop_assert_eq!(&search.outcomes, &outcomes);
    // The other explorers could make up for a hole in the proof, so that is checked by itself.
    prop_assert_eq!(&search::outcomes_of_proof(runner), &outcomes);
    Ok(())
}
