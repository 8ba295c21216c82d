use super::Rule;
use crate::check::facts::literal::{is_constant, truth};
use crate::check::facts::{Access, Action, Facts, Lock, Path, Place, Root, TOP};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;
use crate::syntax::tree::StmtKind;

pub static RULE: Rule = Rule {
    name: "ignored-timeout",
    severity: Severity::Warning,
    what: "A lock has throwOnTimeout=\"false\", and nothing finds out whether its block ran.",
    why: "\
When the lock is busy for too long, the block is skipped and the page goes on as if it had run. The
rule accepts a read of the lock's result, a flag that the block sets and later code tests, and a
block that returns, with a fallback after it.",
    bad: r#"
lock name="ledger" timeout="1" throwOnTimeout="false" { application.paid += amount; }"#,
    good: r#"
lock name="ledger" timeout="1" throwOnTimeout="false" { application.paid += amount; }
if (!cflock.succeeded) writeOutput("Busy. Please try again.");"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.locks.iter().filter_map(|lock| inspect(facts, lock)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, lock: &Lock<'t>) -> Option<Diagnostic> {
    let setting =
        lock.tag.attribute("throwOnTimeout").filter(|it| truth(&it.value) == Some(false))?;
    let is_noticed = lock.has_fallback || reads_result(facts, lock) || tests_flag(facts, lock);
    (!is_noticed).then(|| {
        RULE.finding("if this lock times out, its block is skipped and nothing notices")
            .at(setting.span)
            .help("test `cflock.succeeded` after the block, or let the lock throw")
    })
}

/// A stricter test than the rule makes: the block returns a constant and has a fallback after it, or
/// it sets a private variable to a constant, and later code reads that.
pub fn plainly_notices_skip<'t>(facts: &Facts<'t>, lock: &Lock<'t>) -> bool {
    let returns_constant = lock
        .tag
        .body
        .iter()
        .flatten()
        .any(|it| matches!(&it.kind, StmtKind::Return(Some(value)) if is_constant(value)));
    lock.has_fallback && returns_constant
        || flags(facts, lock).any(|flag| {
            flag.value.is_some_and(is_constant)
                && reads_after(facts, lock, &flag.place).next().is_some()
        })
}

/// The block's assignments to private variables.
fn flags<'f, 't>(facts: &'f Facts<'t>, lock: &Lock<'t>) -> impl Iterator<Item = &'f Access<'t>> {
    let inside = facts.accesses[lock.accesses.clone()].iter();
    inside.filter(|it| it.action == Action::Assign && !facts.may_be_shared(it))
}

fn reads_result<'t>(facts: &Facts<'t>, lock: &Lock<'t>) -> bool {
    let name = match lock.tag.attribute("result") {
        Some(result) => result.value.as_text().map(|name| name.as_str()),
        None => Some("cflock"),
    };
    // A computed name could be anything.
    let Some(result) = name.and_then(Path::of_text) else { return true };
    let place = facts.resolve(lock.context.body, &result);
    // In a function the engine makes the result a local, which the file need not declare.
    let roots = [place.root, Root::Local(lock.context.body)];
    roots
        .into_iter()
        .any(|root| reads_after(facts, lock, &Place { root, ..place.clone() }).next().is_some())
}

/// Whether the block sets a private variable that later code takes as a sign.
fn tests_flag<'t>(facts: &Facts<'t>, lock: &Lock<'t>) -> bool {
    flags(facts, lock).any(|flag| {
        let mut reads = reads_after(facts, lock, &flag.place);
        match flag.value.and_then(truth) {
            // A page's flag may be for the page that includes it.
            Some(_) => flag.context.body == TOP && flag.place.is_whole() || reads.next().is_some(),
            None => reads.any(|read| read.is_tested),
        }
    })
}

fn reads_after<'f, 't>(
    facts: &'f Facts<'t>,
    lock: &Lock<'t>,
    place: &Place<'t>,
) -> impl Iterator<Item = &'f Access<'t>> {
    let later = |variable| facts.reads_among(variable, lock.accesses.end..facts.accesses.len());
    let reads = place.variable().into_iter().flat_map(later).take(limits::CHECK_BREADTH);
    reads.filter(|read| read.context.body == lock.context.body && place.contains(&read.place))
}
