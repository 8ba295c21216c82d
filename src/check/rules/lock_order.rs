use indexmap::IndexMap;

use super::Rule;
use crate::check::facts::{Facts, Lock, Mode, Route};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "lock-order",
    severity: Severity::Warning,
    what: "Two locks are taken in one order here and in the opposite order there.",
    why: "\
Two requests can each get their first lock and wait for the other's, until one of them times out.",
    bad: r#"
function sell() {
    lock name="stock" timeout="5" { lock name="ledger" timeout="5" { record(); } }
}
function refund() {
    lock name="ledger" timeout="5" { lock name="stock" timeout="5" { record(); } }
}"#,
    good: r#"
function sell() {
    lock name="stock" timeout="5" { lock name="ledger" timeout="5" { record(); } }
}
function refund() {
    lock name="stock" timeout="5" { lock name="ledger" timeout="5" { record(); } }
}"#,
    check,
};

/// `inner` is asked for while `outer` is held.
#[derive(Clone, Copy)]
struct Nesting<'f, 't> {
    outer: &'f Lock<'t>,
    inner: &'f Lock<'t>,
    route: Route<'f, 't>,
}

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut nestings = IndexMap::new();
    for inner in &facts.locks {
        // Entering a lock that is already held never waits.
        let waits = |route: &Route| !route.locks().any(|held| held.is_same(inner));
        for route in facts.routes(inner.context).filter(waits) {
            for outer in route.locks().filter(|outer| outer.differs_from(inner)) {
                let modes = [outer, inner].map(|lock| lock.mode == Mode::ReadOnly);
                let key = (outer.family(), inner.family(), modes);
                nestings.entry(key).or_insert(Nesting { outer, inner, route });
            }
        }
    }
    let mut findings = vec![];
    for ((outer, inner, _), here) in &nestings {
        let modes = [[false, false], [false, true], [true, false], [true, true]];
        let mut opposite =
            modes.iter().filter_map(|&modes| nestings.get(&(inner.clone(), outer.clone(), modes)));
        let found =
            opposite.find(|there| there.inner.tag.span < here.inner.tag.span && clash(here, there));
        findings.extend(found.map(|there| {
            RULE.finding(format!("{} and {} are taken in both orders", here.outer, here.inner))
                .label(here.inner.tag.span, format!("taken while holding {}", here.outer))
                .label(there.inner.tag.span, format!("taken while holding {}", there.outer))
                .help("always take them in the same order")
        }));
    }
    findings
}

/// Whether each can block the other, with no common lock around both that keeps them apart.
fn clash<'t>(a: &Nesting<'_, 't>, b: &Nesting<'_, 't>) -> bool {
    let blocks = |x: &Lock, y: &Lock| x.mode != Mode::ReadOnly || y.mode != Mode::ReadOnly;
    let is_gate = |lock: &Lock<'t>| {
        [a.outer, a.inner].iter().all(|it| it.differs_from(lock))
            && b.route.write_locks().any(|other| other.is_same(lock))
    };
    blocks(a.outer, b.inner) && blocks(a.inner, b.outer) && !a.route.write_locks().any(is_gate)
}
