use super::Rule;
use crate::check::facts::{Access, BodyKind, Facts, Step};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "unlocked-update",
    severity: Severity::Warning,
    what: "A shared variable is read, changed and written back with no lock.",
    why: "\
Two requests can read the same old value, and then one overwrites the other's change. Even `x++` is
a read and then a write. The rule covers the application, session and server scopes, and whatever
parallel callbacks, or threads started in a loop, have in common.",
    bad: "\
application.visits = application.visits + 1;",
    good: r#"
lock name="visits" timeout="5" {
    application.visits = application.visits + 1;
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.shared_writes().filter_map(|write| inspect(facts, write)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, write: &Access<'t>) -> Option<Diagnostic> {
    let old = facts
        .contended_routes(write)
        .filter(|route| route.is_unlocked(write) && route.is_surely_shared(write))
        .find_map(|route| route.old_value(write))?;
    let doubt = is_own_entry(facts, write)
        .then_some("this is harmless if each thread has a key of its own");
    let mut finding = RULE
        .finding_unless(
            doubt,
            format!("`{}` is updated without a lock, so an update can be lost", write.place),
        )
        .label(write.span, "written here");
    if old.read.span != write.span {
        finding = finding.label(old.read.span, "from the value read here");
    }
    Some(finding.help("put the read and the write inside one exclusive lock"))
}

/// Threads often split a collection between them, by a key that each is handed.
fn is_own_entry(facts: &Facts, write: &Access) -> bool {
    let body = &facts.bodies[write.context.body];
    write.place.steps.iter().any(|step| match (step, body.kind) {
        (Step::Computed(key), BodyKind::Thread(_)) => {
            key.starts_with("attributes.") || key.starts_with("thread.")
        }
        (Step::Computed(key), BodyKind::Parallel(callback)) => {
            callback.parameters.get(1).is_some_and(|index| index.name.is(key.0))
        }
        _ => false,
    })
}
