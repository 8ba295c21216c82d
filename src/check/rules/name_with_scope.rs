use super::Rule;
use crate::check::facts::Facts;
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "name-with-scope",
    severity: Severity::Error,
    what: "A lock has both a name and a scope.",
    why: "\
The two exclude each other, and the engine throws when it reaches the lock.",
    bad: r#"
lock name="cart" scope="session" timeout="5" { session.cart = []; }"#,
    good: r#"
lock scope="session" timeout="5" { session.cart = []; }"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let both =
        facts.locks.iter().filter_map(|it| it.tag.attribute("name").zip(it.tag.attribute("scope")));
    both.map(|(name, scope)| {
        RULE.finding("a lock cannot have both `name` and `scope`")
            .at(name.span)
            .at(scope.span)
            .help("remove one of them")
    })
    .collect()
}
