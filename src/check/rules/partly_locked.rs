use super::Rule;
use crate::check::facts::{Access, Action, Facts};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "partly-locked",
    severity: Severity::Warning,
    what: "A variable is locked by some of its writers, and changed without the lock by another.",
    why: "\
A lock keeps out only those who ask for it. The writer that does not can run in the middle of a
locked update, and one of the two changes is lost.",
    bad: r#"
component {
    variables.hits = 0;
    function add(n) { lock name="hits" timeout="5" { variables.hits += n; } }
    function undo() { variables.hits--; }
}"#,
    good: r#"
component {
    variables.hits = 0;
    function add(n) { lock name="hits" timeout="5" { variables.hits += n; } }
    function undo() { lock name="hits" timeout="5" { variables.hits--; } }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.shared_writes().filter_map(|write| inspect(facts, write)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, write: &Access<'t>) -> Option<Diagnostic> {
    let mut unlocked = facts.contended_routes(write).filter(|route| route.is_unlocked(write));
    // Where the place is surely shared, an update needs no other writer to be reported.
    unlocked.find(|route| match route.old_value(write) {
        Some(_) => !route.is_surely_shared(write),
        None => write.action == Action::Mutate && !is_being_set_up(facts, write),
    })?;
    // A lock around the creation of a value says nothing about how it is used afterwards.
    let (other, route) = facts.locked_writes_to(write).find(|(other, route)| {
        other.action != Action::Assign
            || route.old_value(other).is_some()
            || other.place.steps.len() > write.place.steps.len()
    })?;
    let lock = route.protection(other).next()?;
    let finding = RULE
        .finding(format!("`{}` is changed here without the lock that guards it", write.place))
        .label(write.span, "no lock is held")
        .label(other.span, format!("this write is under {lock}"));
    Some(finding.help("take the same lock here"))
}

/// Whether the same code has just made the collection that it fills.
fn is_being_set_up<'t>(facts: &Facts<'t>, write: &Access<'t>) -> bool {
    facts.writes_near(write).any(|start| {
        start.action == Action::Assign
            && start.span < write.span
            && start.context.body == write.context.body
            && (start.context.lock, start.context.guard) == (None, None)
            && start.place.contains(&write.place)
    })
}
