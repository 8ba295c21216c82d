use foldhash::HashSet;

use super::Rule;
use crate::check::facts::literal::is_empty_collection;
use crate::check::facts::{Access, Action, Facts, Lock, Route};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;

pub static RULE: Rule = Rule {
    name: "missing-recheck",
    severity: Severity::Warning,
    what: "A test made before a lock decides a write inside it, and is not made again.",
    why: "\
Every request that passes the test queues for the lock, and each then does the work in turn: set-up
runs twice, or stock that was there at the test is gone at the write.",
    bad: r#"
if (!structKeyExists(application, "rates")) {
    lock name="rates" timeout="5" {
        application.rates = loadRates();
    }
}"#,
    good: r#"
if (!structKeyExists(application, "rates")) {
    lock name="rates" timeout="5" {
        if (!structKeyExists(application, "rates")) application.rates = loadRates();
    }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    for write in facts.shared_writes().filter(|write| write.action != Action::Delete) {
        let found = facts.contended_routes(write).find_map(|route| inspect(route, write));
        findings.extend(found.filter(|it| reported.insert(it.location().map(|at| at.span))));
    }
    findings
}

/// The block takes what a collection holds and leaves it empty. Whoever comes second takes nothing.
fn is_drain<'t>(facts: &Facts<'t>, lock: &Lock<'t>, write: &Access<'t>) -> bool {
    let empties = write.action == Action::Clear || write.value.is_some_and(is_empty_collection);
    let id = facts.id_of(write);
    let Some(variable) = write.place.variable() else { return false };
    empties
        && lock.accesses.contains(&id)
        && (facts.reads_among(variable, lock.accesses.start..id).take(limits::CHECK_BREADTH))
            .any(|read| read.place == write.place && read.action != Action::Probe)
}

fn inspect<'t>(route: Route<'_, 't>, write: &Access<'t>) -> Option<Diagnostic> {
    if !write.place.is_global() {
        route.guarding_lock(write)?;
    }
    let lock = route.protection(write).last()?;
    let (inside, outside) = route.guards_around(lock);
    // A guard inside the lock may only look at a variable that holds the earlier answer.
    let test = outside.iter().chain(&inside).find_map(|guard| route.test_of(guard, write))?;
    // The second test may be spelled differently, or made by a function in another file.
    let is_tested_again = inside
        .iter()
        .any(|guard| route.flows(&guard.tested).iter().any(|flow| route.held_since(lock, flow)));
    // `x = x ?: make()` is a test too.
    let keeps_old_value = route
        .flows(&write.origins)
        .iter()
        .any(|flow| !flow.changed && flow.read.place == write.place);
    if is_tested_again || keeps_old_value || is_drain(route.facts, lock, write) {
        return None;
    }
    let is_cache_fill =
        write.action == Action::Assign && write.place.has_computed_key() && test.found_missing();
    let doubt =
        is_cache_fill.then_some("this is harmless if filling the entry twice does no damage");
    let message = format!("`{}` is tested before the lock, and not again inside it", write.place);
    let finding = RULE
        .finding_unless(doubt, message)
        .label(lock.tag.span, "they queue here")
        .label(test.read.span, "several requests can pass this test")
        .label(write.span, "and each of them writes");
    Some(finding.help("repeat the test as the first thing inside the lock"))
}
