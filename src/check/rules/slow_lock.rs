use foldhash::HashSet;

use super::Rule;
use crate::check::facts::Facts;
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "slow-lock",
    severity: Severity::Note,
    what: "An HTTP call, a query or a sleep runs while a lock is held.",
    why: "\
Everyone who needs the lock waits for the slow call too, and under load they time out. It is fine
where the point of the lock is to make that call only once.",
    bad: r#"
lock name="rates" timeout="5" {
    application.rates = queryExecute("SELECT * FROM rates");
}"#,
    good: r#"
rates = queryExecute("SELECT * FROM rates");
lock name="rates" timeout="5" { application.rates = rates; }"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut reported = HashSet::default();
    let locked = facts.waits.iter().filter_map(|wait| {
        Some((wait, facts.routes(wait.context).find_map(|route| route.locks().next())?))
    });
    locked
        .filter(|(wait, lock)| reported.insert((wait.what, lock.tag.span)))
        .map(|(wait, lock)| {
            RULE.finding(format!("{} runs while {lock} is held", wait.what))
                .at(wait.span)
                .label(lock.tag.span, "others wait here meanwhile")
                .help("do the slow work first, and lock only to store its result")
        })
        .collect()
}
