use foldhash::HashSet;

use super::Rule;
use crate::check::facts::literal::{called, is_empty_collection};
use crate::check::facts::{Access, Action, Facts, Flow, Guard, Path, Root, Step, Word};
use crate::check::gather::RANDOM;
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::{Expr, ExprKind, Scope};

pub static RULE: Rule = Rule {
    name: "check-then-act",
    severity: Severity::Warning,
    what: "A shared variable is tested and then set, with no lock.",
    why: "\
Two requests can both pass the test before either sets the variable. Both then do the work that was
meant to be done once, or the second replaces an object that the first is already using. Filling in
a default or a cache entry gives the same result twice, and is only a note.",
    bad: "\
if (!session.submitted) {
    session.submitted = true;
    orders.place(session.basket);
}",
    good: r#"
lock scope="session" timeout="5" {
    if (!session.submitted) {
        session.submitted = true;
        orders.place(session.basket);
    }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    for write in facts.shared_writes() {
        let found = facts
            .contended_routes(write)
            .filter(|route| route.is_unlocked(write) && route.is_surely_shared(write))
            .find_map(|route| Some((route, route.first_test(write)?)));
        let Some((route, (guard, test))) = found else { continue };
        // Passing the test twice makes a lost update, which has a rule of its own.
        if route.old_value(write).is_some() || !reported.insert(test.read.span) {
            continue;
        }
        let doubt = (!matters(facts, write, guard, &test))
            .then_some("this is harmless if doing it twice gives the same result");
        let message = format!("`{}` is tested and then set without a lock", write.place);
        findings.push(
            RULE.finding_unless(doubt, message)
                .label(write.span, "so both get here")
                .label(test.read.span, "two requests can both pass this test")
                .help("put the test and the write inside one exclusive lock"),
        );
    }
    findings
}

/// Whether it does harm for two requests to pass the test.
fn matters<'t>(facts: &Facts<'t>, write: &Access<'t>, guard: &Guard, test: &Flow<'_, 't>) -> bool {
    let is_value_test = test.read.action == Action::Read && test.read.place.may_equal(&write.place);
    let Some(value) = write.value else {
        // A token is used up, or a collection grows past a limit.
        return match write.action {
            _ if test.context.body != write.context.body || !is_value_test => false,
            Action::Delete => guard.has_effects,
            _ => write.action == Action::Mutate,
        };
    };
    let is_keyed = write.place.has_computed_key();
    let is_session = write.place.root == Root::Scope(Scope::Session);
    match &value.kind {
        // A flag is flipped, or a state moves on, to claim some work.
        ExprKind::Bool(true) => guard.has_effects && test.negated,
        ExprKind::Bool(false) | ExprKind::Text(_) => {
            guard.has_effects && is_value_test && !test.negated
        }
        ExprKind::Number(_) if is_value_test => guard.has_effects,
        _ if is_literal(value) => test.found_missing() && is_built_on(facts, write, value),
        ExprKind::New(_) => !is_keyed,
        ExprKind::Call(_) if called(value).is_some_and(|name| name.is_any(RANDOM)) => true,
        ExprKind::Call(_) if is_keyed => false,
        ExprKind::Call(_) => is_component(value) || !is_session && !is_lookup(value),
        _ => {
            // `if (shared != mine) shared = mine` ends the same way in any order.
            let condition = Word(&facts.source()[guard.span.range()]);
            let is_catching_up = test.negated
                && is_value_test
                && condition.contains(Word::of_expr(value, facts.source()).0);
            !is_session && !is_catching_up && is_callers_own(facts, write, value)
        }
    }
}

/// Whether each request brings a value of its own, so that it matters whose is kept.
fn is_callers_own<'t>(facts: &Facts<'t>, write: &Access<'t>, value: &'t Expr) -> bool {
    let Some(path) = Path::of_expr(value, facts.source()) else { return false };
    match facts.resolve(write.context.body, &path).variable() {
        Some((Root::Local(body), name)) => facts.bodies[body].has_parameter(name),
        Some((Root::Scope(scope), _)) => matches!(scope, Scope::Url | Scope::Form | Scope::Session),
        None => false,
    }
}

/// `createObject("component", …)`, with or without `.init()`.
fn is_component(value: &Expr) -> bool {
    let ExprKind::Call(call) = &value.kind else { return false };
    match &call.callee.kind {
        ExprKind::Member { object, .. } => is_component(object),
        _ => {
            let kind = call.arguments.first().and_then(|first| first.value.as_text());
            called(value).is_some_and(|name| name.is("createObject"))
                && !kind.is_some_and(|kind| Word(kind).is("java"))
        }
    }
}

/// A call that fetches something that is there already.
fn is_lookup(value: &Expr) -> bool {
    let ExprKind::Call(call) = &value.kind else { return false };
    match &call.callee.kind {
        ExprKind::Member { site, .. } => Word::from(&site.name).starts_with("get"),
        _ => called(value).is_some_and(|name| name.is_any(&["createObject", "expandPath"])),
    }
}

fn is_literal(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Number(_) | ExprKind::Array(_) | ExprKind::Struct { .. })
        || is_empty(value)
}

/// An empty collection, whether written as a literal or made by a call.
fn is_empty(value: &Expr) -> bool {
    is_empty_collection(value)
        || called(value).is_some_and(|name| name.is_any(&["structNew", "arrayNew", "queryNew"]))
}

/// Whether later code adds something to the value that a second start would wipe out for good.
fn is_built_on<'t>(facts: &Facts<'t>, start: &Access<'t>, value: &Expr) -> bool {
    let (mut is_accumulated, mut is_filled, mut is_refilled) = (false, false, false);
    let others = facts.writes_near(start).filter(|other| other.span != start.span);
    for other in others.filter(|other| start.place.may_contain(&other.place)) {
        let Some(route) = facts.routes(other.context).next() else { continue };
        if other.place == start.place
            && other.context.body == start.context.body
            && other.context.guard.is_none()
            && other.value.is_some_and(is_literal)
        {
            // It is reset anyway.
            return false;
        }
        is_accumulated |= other.action == Action::Mutate || route.old_value(other).is_some();
        let is_inside = other.place.steps.len() > start.place.steps.len();
        is_filled |= is_inside;
        is_refilled |=
            is_inside && (other.action == Action::Default || route.first_test(other).is_some());
    }
    let is_cache = || is_refilled || Word(&start.place.to_string()).contains("cache");
    let is_entry = start.place.steps.last().is_some_and(Step::is_computed);
    is_accumulated || is_empty(value) && is_filled && !is_cache() && !is_entry
}
