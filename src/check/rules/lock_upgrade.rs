use super::Rule;
use crate::check::facts::{Facts, Lock, Mode};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "lock-upgrade",
    severity: Severity::Error,
    what: "An exclusive lock is asked for while the same lock is held readonly.",
    why: "\
The request waits for all readers to leave, and it is one of them. The inner lock always times out.",
    bad: r#"
lock name="rates" type="readonly" timeout="5" {
    if (isStale()) {
        lock name="rates" type="exclusive" timeout="5" { reload(); }
    }
}"#,
    good: r#"
lock name="rates" type="readonly" timeout="5" { stale = isStale(); }
if (stale) {
    lock name="rates" type="exclusive" timeout="5" { if (isStale()) reload(); }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let exclusive = facts.locks.iter().filter(|lock| lock.mode == Mode::Exclusive);
    exclusive.filter_map(|lock| inspect(facts, lock)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, inner: &Lock<'t>) -> Option<Diagnostic> {
    // The outermost decides, since whoever holds a lock exclusively may enter it in any way.
    let outer = facts.routes(inner.context).find_map(|route| {
        route.locks().filter(|it| it.is_same(inner)).last().filter(|it| it.mode == Mode::ReadOnly)
    })?;
    let finding = RULE
        .finding(format!("{inner} cannot be upgraded from readonly to exclusive"))
        .label(inner.tag.span, "this waits until it times out")
        .label(outer.tag.span, "because the same request holds this");
    Some(finding.help("leave the readonly lock first, and test again inside the exclusive one"))
}
