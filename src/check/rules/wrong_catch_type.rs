use super::Rule;
use crate::check::facts::{Facts, Word};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "wrong-catch-type",
    severity: Severity::Warning,
    what: "A catch names the type LockTimeout, which no lock throws.",
    why: "\
A lock that times out throws the type `lock`. The catch never matches, and the error ends the page.",
    bad: r#"
try {
    lock name="stock" timeout="5" { application.stock--; }
} catch (LockTimeout e) {
    writeOutput("Busy. Please try again.");
}"#,
    good: r#"
try {
    lock name="stock" timeout="5" { application.stock--; }
} catch (lock e) {
    writeOutput("Busy. Please try again.");
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let is_wrong = |kind: Word| {
        kind.is_any(&["LockTimeout", "LockTimeoutException"]) && !facts.thrown.contains(&kind)
    };
    let wrong = facts.catches.iter().filter(|catch| is_wrong(Word::from(&catch.kind)));
    wrong
        .map(|catch| {
            RULE.finding(format!("a lock's timeout does not have the type `{}`", catch.kind))
                .label(catch.span, "this never catches it")
                .help("catch the type `lock`")
        })
        .collect()
}
