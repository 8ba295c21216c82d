use super::Rule;
use crate::check::facts::{Action, Facts, Identity, Lock, Path, Shape, Word};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "nested-locks",
    severity: Severity::Note,
    what: "A lock is taken inside another whose name has the same shape.",
    why: "\
If one request locks A and then B while another locks B and then A, each waits for the other. It is
fine if the names are always put in order first.",
    bad: r#"
lock name="account_#payer#" timeout="5" {
    lock name="account_#payee#" timeout="5" { transfer(payer, payee); }
}"#,
    good: r#"
ids = [payer, payee];
arraySort(ids, "text");
lock name="account_#ids[1]#" timeout="5" {
    lock name="account_#ids[2]#" timeout="5" { transfer(payer, payee); }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.locks.iter().filter_map(|lock| inspect(facts, lock)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, inner: &Lock<'t>) -> Option<Diagnostic> {
    let Identity::Named(name) = &inner.identity else { return None };
    let mut held = facts.routes(inner.context).flat_map(|route| route.locks());
    let outer = held.find(|outer| outer.family() == inner.family() && !outer.is_same(inner))?;
    (!is_sorted(facts, name)).then(|| {
        RULE.finding("two locks of the same shape are nested, so their order depends on the data")
            .label(inner.tag.span, "taken second")
            .label(outer.tag.span, "taken first")
            .help("sort the two names, and lock them in that order")
    })
}

/// Whether the name comes out of an array that has been sorted.
fn is_sorted<'t>(facts: &Facts<'t>, name: &Shape<'t>) -> bool {
    name.holes.iter().any(|hole| {
        let path = Path::of_expr(hole.expr, facts.source());
        let variable = path.and_then(|path| facts.resolve(hole.body, &path).variable());
        variable.into_iter().flat_map(|variable| facts.writes(variable)).any(|write| {
            write.action == Action::Mutate
                && Word(&facts.source()[write.span.range()]).contains("sort")
        })
    })
}
