use super::Rule;
use crate::check::facts::literal::called;
use crate::check::facts::{Facts, Identity, Lock};
use crate::check::gather::RANDOM;
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::{Expr, ExprKind};

pub static RULE: Rule = Rule {
    name: "unique-lock-name",
    severity: Severity::Warning,
    what: "A lock's name is different on every call.",
    why: "\
Requests exclude each other only if they use the same name. A name made from a UUID, a random number
or the clock locks nobody out.",
    bad: r#"
lock name="stock_#createUUID()#" timeout="5" { application.stock[sku]--; }"#,
    good: r#"
lock name="stock_#sku#" timeout="5" { application.stock[sku]--; }"#,
    check,
};

const CLOCKS: &[&str] = &["getTickCount", "now"];

/// Functions that give different results for different arguments.
const FAITHFUL: &[&str] = &["hash", "lCase", "uCase", "trim", "replace", "toString"];

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.locks.iter().filter_map(|lock| inspect(facts, lock)).collect()
}

fn inspect(facts: &Facts, lock: &Lock) -> Option<Diagnostic> {
    let Identity::Named(name) = &lock.identity else { return None };
    let hole = name.holes.iter().find(|hole| !hole.is_stored && is_ever_new(hole.expr))?;
    // A name made once and kept in a variable can be shared with the threads that this code starts.
    let is_inline = lock.tag.span.contains(hole.expr.span);
    let starts_threads = || facts.threads.iter().any(|it| it.context.body == lock.context.body);
    (is_inline || !starts_threads()).then(|| {
        RULE.finding("this lock's name is new on every call, so it excludes nobody")
            .at(lock.tag.span)
            .label(hole.expr.span, "different each time")
            .help("name the lock after the thing that it protects")
    })
}

fn is_ever_new(expr: &Expr) -> bool {
    match (&expr.kind, called(expr)) {
        (ExprKind::Concat(parts), _) => parts.iter().any(is_ever_new),
        (ExprKind::Call(call), Some(name)) if name.is_any(FAITHFUL) => {
            call.arguments.first().is_some_and(|argument| is_ever_new(&argument.value))
        }
        (_, name) => name.is_some_and(|name| name.is_any(RANDOM) || name.is_any(CLOCKS)),
    }
}
