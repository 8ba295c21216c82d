//! The article's pages, and the threaded cases, against what they give on Lucee.
//!
//! Those that depend on timing run under a seed. Rates on real threads are the benchmark's.

mod support;

use std::collections::BTreeSet;
use std::fs;

use support::{Outcome, cfmini, repository};

fn run(sample: &str) -> Outcome {
    cfmini(&["run", &format!("samples/{sample}.cfm")])
}

fn run_seeded(sample: &str, seed: u32) -> Outcome {
    cfmini(&["run", &format!("samples/{sample}.cfm"), "--seed", &seed.to_string()])
}

fn on_lucee(sample: &str) -> String {
    fs::read_to_string(repository(&format!("tests/samples/{sample}.out"))).unwrap()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// What `counter.cfm` lost, once its three lines have been found to agree.
fn lost(output: &str) -> u32 {
    let lost = *numbers(output).last().unwrap();
    let actual = 16_000 - lost;
    assert_eq!(output.trim(), format!("Dijangka: 16000\nSebenar: {actual}\nHilang: {lost}"));
    lost
}

#[test]
fn the_counter_loses_thousands_under_every_seed() {
    let losses = Vec::from_iter((1..=20).map(|seed| lost(&run_seeded("counter", seed).success())));
    assert!(losses.iter().all(|&lost| lost >= 1_000), "{losses:?}");
    assert!(BTreeSet::from_iter(&losses).len() > 10, "seeds should differ: {losses:?}");
}

#[test]
fn one_seed_always_gives_the_same_bytes() {
    assert_eq!(run_seeded("counter", 7).success(), run_seeded("counter", 7).success());
}

#[test]
fn the_counter_runs_on_real_threads() {
    let Outcome { status, stdout, stderr } = run("counter");
    assert_eq!(status, Some(0));
    let lost = lost(&stdout);
    assert!(lost < 16_000);
    assert!(stderr.is_empty() || lost == 0 && stderr.contains("never overlapped"), "{stderr}");
}

#[test]
fn the_locked_pages_lose_nothing_on_either_scheduler() {
    for sample in ["counter_locked", "stock"] {
        assert_eq!(run(sample).success(), on_lucee(sample));
        assert_eq!(run_seeded(sample, 1).success(), on_lucee(sample));
    }
}

#[test]
fn a_lock_timeout_is_caught_as_lock() {
    assert_eq!(run_seeded("lock_timeout", 1).success(), on_lucee("lock_timeout"));
}

#[test]
fn the_wrong_catch_type_lets_the_timeout_end_the_page() {
    let outcome = run_seeded("wrong_catch_type", 1);
    outcome.reports(
        1,
        &[
            "a timeout occurred after 1 second trying to acquire a exclusive lock with name [kunciLambat4].",
            &format!("samples{}wrong_catch_type.cfm:14:5", std::path::MAIN_SEPARATOR),
            "[pemegang4] took the lock here",
            "1.2 s",
            "never has the type `LockTimeout`",
        ],
    );
    assert_eq!(outcome.stdout.trim(), "");
}

#[test]
fn readers_overlap_and_writers_queue() {
    let output = run_seeded("readonly_vs_exclusive", 1).success();
    assert_eq!(output.trim(), "readonly serentak: 1500 ms | exclusive serentak: 3000 ms");
}

#[test]
fn a_hash_in_a_script_string_follows_the_dialect() {
    let article = run("hash_in_script");
    assert_eq!(article.stdout.trim(), "stok-A1 | stok-#idBarang# | stok-A1");
    article.reports(0, &["hash_in_script.cfm:4:", "`&`", "--dialect lucee"]);

    let lucee = cfmini(&["run", "--dialect", "lucee", "samples/hash_in_script.cfm"]);
    assert_eq!(lucee.success().trim(), "stok-A1 | stok-A1 | stok-A1");
}

#[test]
fn fixed_thread_cases_print_equal_values_and_faulty_ones_do_not() {
    let cases = Vec::from_iter(repository("tests/cases/threads").read_dir().unwrap());
    assert!(!cases.is_empty());
    for case in cases {
        let folder = case.unwrap().path();
        let arguments = ["run", "page.cfm", "--dialect", "lucee", "--seed", "1"];
        let outcome = support::outcome(&mut support::command(&folder, arguments));
        let name = folder.file_name().unwrap().to_string_lossy();
        let values = outcome.stdout.trim().strip_prefix("expected=");
        let values = values.and_then(|values| values.split_once(" actual="));
        let (expected, actual) = values.unwrap_or_else(|| panic!("{name}: {outcome:#?}"));
        assert_eq!(outcome.status, Some(0), "{name}");
        assert_eq!(
            expected == actual,
            !name.ends_with("_bad"),
            "{name}: {}",
            outcome.stdout.trim()
        );
    }
}
