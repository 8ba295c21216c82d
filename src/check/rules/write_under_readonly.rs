use super::Rule;
use crate::check::facts::{Access, Facts};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "write-under-readonly",
    severity: Severity::Warning,
    what: "A shared variable is written while only a readonly lock is held.",
    why: "\
Any number of requests hold a readonly lock at once, so it keeps no writer from another writer, and
no reader from this write.",
    bad: r#"
lock scope="application" type="readonly" timeout="5" {
    application.visits++;
}"#,
    good: r#"
lock scope="application" type="exclusive" timeout="5" {
    application.visits++;
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.shared_writes().filter_map(|write| inspect(facts, write)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, write: &Access<'t>) -> Option<Diagnostic> {
    let lock = facts
        .contended_routes(write)
        .filter(|route| route.protection(write).next().is_none())
        .find_map(|route| route.locks().find(|lock| lock.can_protect(&write.place)))?;
    let finding = RULE
        .finding(format!("`{}` is written under a readonly lock", write.place))
        .label(write.span, "written here")
        .label(lock.tag.span, "other requests hold this at the same time");
    Some(finding.help("make the lock exclusive, or write after it, in an exclusive lock"))
}
