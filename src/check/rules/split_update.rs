use super::Rule;
use crate::check::facts::{Access, Facts, Flow, Route};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "split-update",
    severity: Severity::Warning,
    what: "A value is read outside the lock under which it is written back.",
    why: "\
Another request can change the variable between the read and the write, and the write then undoes
that change. Locking each half by itself does not help.",
    bad: r#"
lock scope="session" type="readonly" timeout="5" { cart = duplicate(session.cart); }
arrayAppend(cart, item);
lock scope="session" timeout="5" { session.cart = cart; }"#,
    good: r#"
lock scope="session" timeout="5" {
    cart = duplicate(session.cart);
    arrayAppend(cart, item);
    session.cart = cart;
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let inspect = |write| facts.contended_routes(write).find_map(|route| inspect(route, write));
    facts.shared_writes().filter_map(inspect).collect()
}

fn inspect<'t>(route: Route<'_, 't>, write: &Access<'t>) -> Option<Diagnostic> {
    let lock = route.protection(write).last()?;
    let old = route.old_value(write)?;
    let (inside, _) = route.guards_around(lock);
    // Compare-and-set: the write happens only if a fresh look finds things as they were.
    let is_confirmed = inside.iter().any(|guard| {
        let mut tested = route.flows(&guard.tested).into_iter();
        tested.any(|flow| is_fresh(route, write, &flow))
    });
    // A page's variable also carries what earlier statements put in it, so any fresh read will do.
    let is_renewed = route
        .flows(&write.origins)
        .iter()
        .any(|flow| flow.read.place == write.place && is_fresh(route, write, flow));
    if is_confirmed || is_renewed || is_fresh(route, write, &old) {
        return None;
    }
    let finding = RULE
        .finding(format!("`{}` is written back from a value read before the lock", write.place))
        .label(write.span, "this overwrites any change made since")
        .label(old.read.span, "read here");
    Some(finding.help("put the read and the write inside one exclusive lock"))
}

fn is_fresh<'t>(route: Route<'_, 't>, write: &Access<'t>, flow: &Flow) -> bool {
    route.protection(write).any(|lock| route.held_since(lock, flow))
}
