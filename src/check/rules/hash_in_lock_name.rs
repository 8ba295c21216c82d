use super::Rule;
use crate::check::facts::{Facts, Identity, Lock};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::Dialect;

pub static RULE: Rule = Rule {
    name: "hash-in-lock-name",
    severity: Severity::Warning,
    what: "Under --dialect article, a script lock's name has a # in it.",
    why: "\
In that dialect, # is an ordinary character in a script string. The name is the same for every
value, and differs from the one that a cflock tag makes of the same text.",
    bad: r#"
lock name="stock-#sku#" timeout="5" { application.stock[sku]--; }"#,
    good: r#"
lock name="stock-" & sku timeout="5" { application.stock[sku]--; }"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let locks = facts.locks.iter().filter(|_| facts.dialect == Dialect::Article);
    locks.filter_map(|lock| inspect(facts, lock)).collect()
}

fn inspect(facts: &Facts, lock: &Lock) -> Option<Diagnostic> {
    let Identity::Named(name) = &lock.identity else { return None };
    let attribute = lock.tag.attribute("name")?;
    let is_script = !facts.source()[lock.tag.span.range()].starts_with('<');
    (is_script && name.text_contains('#')).then(|| {
        RULE.finding("`#` is plain text in this lock's name")
            .label(attribute.span, "nothing is filled in here")
            .help("join the parts with `&`, or use `--dialect lucee`")
    })
}
