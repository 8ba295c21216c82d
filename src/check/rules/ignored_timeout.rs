use super::Rule;
use crate::check::facts::{Access, Action, Facts, Lock, Path, Place, Root};
use crate::check::gather::truth;
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;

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
    let inside = facts.accesses[lock.accesses.clone()].iter();
    let mut flags = inside.filter(|it| it.action == Action::Assign && !facts.may_be_shared(it));
    flags.any(|flag| {
        let mut reads = reads_after(facts, lock, &flag.place);
        match flag.value.and_then(truth) {
            // A page's flag may be for the page that includes it.
            Some(_) => flag.context.body == 0 && flag.place.is_whole() || reads.next().is_some(),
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
