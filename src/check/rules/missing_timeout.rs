use super::Rule;
use crate::check::facts::Facts;
use crate::check::facts::literal::truth;
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::Tag;

pub static RULE: Rule = Rule {
    name: "missing-timeout",
    severity: Severity::Warning,
    what: "A lock has no timeout, or a timeout of 0.",
    why: "\
It then waits for as long as the request may run. Behind one stuck request, the others pile up until
the server has no threads left.",
    bad: r#"
lock name="stock" { application.stock--; }"#,
    good: r#"
lock name="stock" timeout="5" { application.stock--; }"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let endless = facts.locks.iter().filter(|lock| waits_without_end(lock.tag));
    endless
        .map(|lock| {
            RULE.finding("this lock has no timeout, so it waits until the request is ended")
                .at(lock.tag.span)
                .help("set `timeout` to the seconds that a request may wait")
        })
        .collect()
}

fn waits_without_end(tag: &Tag) -> bool {
    match tag.attribute("timeout") {
        Some(timeout) => truth(&timeout.value) == Some(false),
        None => tag.attribute("attributeCollection").is_none(),
    }
}
