use foldhash::HashSet;

use super::Rule;
use crate::check::facts::{Action, Facts};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "unlocked-write",
    severity: Severity::Note,
    what: "A shared variable is overwritten with no lock.",
    why: "\
One write is atomic, and replacing a value whole is often just right. It goes wrong if another
writer is half way through a locked update, or if several variables must change together. The rule
covers the application, session and server scopes, and fields that are locked elsewhere.",
    bad: "\
application.settings = loadSettings();",
    good: r#"
lock name="settings" timeout="5" {
    application.settings = loadSettings();
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    for write in facts.shared_writes() {
        let is_blind = facts.contended_routes(write).any(|route| {
            route.is_unlocked(write)
                && route.old_value(write).is_none()
                && (route.first_test(write).is_none() || !route.is_surely_shared(write))
        });
        if !is_blind {
            continue;
        }
        let locked = facts.locked_writes_to(write).next();
        let is_worth_noting = match locked {
            Some(_) => write.action != Action::Mutate,
            None => write.place.is_global(),
        };
        if is_worth_noting && reported.insert((write.place.variable(), write.context.body)) {
            let finding = RULE.finding(format!("`{}` is written without a lock", write.place));
            findings.push(match locked {
                Some((other, _)) => finding.at(write.span).label(other.span, "this write has one"),
                None => finding.at(write.span),
            });
        }
    }
    findings
}
