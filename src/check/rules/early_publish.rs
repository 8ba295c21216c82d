use super::Rule;
use crate::check::facts::{Access, Action, Facts, Route};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "early-publish",
    severity: Severity::Warning,
    what: "Double-checked locking stores a value before it has finished building it.",
    why: "\
The first test is made without the lock. As soon as the variable exists, other requests pass that
test and use the value while it is still being filled.",
    bad: r#"
if (!structKeyExists(application, "rates")) {
    lock name="rates" timeout="5" {
        if (!structKeyExists(application, "rates")) {
            application.rates = {};
            application.rates.tax = loadTax();
        }
    }
}"#,
    good: r#"
if (!structKeyExists(application, "rates")) {
    lock name="rates" timeout="5" {
        if (!structKeyExists(application, "rates")) {
            rates = {};
            rates.tax = loadTax();
            application.rates = rates;
        }
    }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let stores = facts.shared_writes().filter(|write| write.action == Action::Assign);
    let inspect = |store| facts.contended_routes(store).find_map(|route| inspect(route, store));
    stores.filter_map(inspect).collect()
}

fn inspect<'t>(route: Route<'_, 't>, store: &Access<'t>) -> Option<Diagnostic> {
    let facts = route.facts;
    let lock = route.protection(store).last()?;
    let (_, outside) = route.guards_around(lock);
    let mut tests = outside.iter().filter_map(|guard| route.test_of(guard, store));
    let test =
        tests.find(|test| test.found_missing() && test.read.place.may_equal(&store.place))?;
    let is_under_same_test = |later: &Access| {
        later.context.lock == store.context.lock
            && facts.guards_at(later.context).map(Some).chain([None]).any(|guard| {
                guard.map(|it| it.span) == facts.guards_at(store.context).next().map(|it| it.span)
            })
    };
    let filling = facts.writes_near(store).find(|later| {
        later.span > store.span
            && later.context.body == store.context.body
            && store.place.contains(&later.place)
            && (later.place != store.place || later.action.is_in_place())
            && is_under_same_test(later)
    })?;
    let finding = RULE
        .finding(format!("`{}` can be seen before it is complete", store.place))
        .label(store.span, "stored here")
        .label(filling.span, "but still being filled here")
        .label(test.read.span, "meanwhile others find it, and skip the lock");
    Some(finding.help("build it in a local variable, and store it last"))
}
