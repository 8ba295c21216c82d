use foldhash::HashMap;

use super::Rule;
use crate::check::facts::{Context, Facts, Role, Root, Route, Thread};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::limits;
use crate::syntax::tree::{Access, Scope};

pub static RULE: Rule = Rule {
    name: "duplicate-thread-name",
    severity: Severity::Warning,
    what: "A thread with a fixed name can be started twice in one request.",
    why: "\
A name can be used once in a request, even after its thread has ended. The second start throws. The
rule looks for a loop, a second call and a second thread of that name, and for a public method that
leaves such a thread running.",
    bad: r#"
for (order in orders) {
    thread name="mailer" order=order { sendReceipt(attributes.order); }
}"#,
    good: r#"
for (order in orders) {
    thread name="mailer_#createUUID()#" order=order { sendReceipt(attributes.order); }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut starts: HashMap<String, Vec<(Route, Span)>> = HashMap::default();
    for thread in &facts.threads {
        let Some(attribute) = thread.tag.attribute("name") else { continue };
        let name = facts.shape(&attribute.value, thread.context.body);
        if !name.is_fixed() {
            continue;
        }
        let earlier = starts.entry(name.to_string().to_lowercase()).or_default();
        let mut repeat = None;
        for route in facts.routes(thread.context).filter(|&route| !asks_first(route)) {
            let here = route.calls().last().map_or(thread.tag.span, |call| call.span);
            let mut others = earlier.iter().rev().take(limits::CHECK_BREADTH);
            let twin = others.find(|(other, _)| can_both_run(route, *other));
            repeat = repeat
                .or(twin.map(|&(_, there)| (there, "it is also started from here")))
                .or_else(|| repetition(route, thread));
            earlier.push((route, here));
        }
        findings.extend(repeat.map(|(span, reason)| {
            RULE.finding(format!("the thread \"{name}\" can be started twice in one request"))
                .label(attribute.span, "the second start throws")
                .label(span, reason)
                .help("add `createUUID()` to the name")
        }));
    }
    findings
}

/// Whether a test of `cfthread`, or of a flag in `request`, comes before the start.
fn asks_first(route: Route) -> bool {
    let mut tested = route.guards().flat_map(|guard| route.flows(&guard.tested));
    tested.any(|flow| match flow.read.place.root {
        Root::Scope(Scope::Cfthread) => true,
        _ => route.facts.writes_near(flow.read).any(|write| {
            write.place == flow.read.place
                && route.contexts().any(|it| it.guard.is_some() && it.guard == write.context.guard)
        }),
    })
}

fn can_both_run(a: Route, b: Route) -> bool {
    let apart = |x: Context| b.contexts().any(|y| a.facts.exclude_each_other(x, y));
    a.entry() == b.entry() && !a.contexts().any(apart)
}

/// What makes this one start happen again, and the words for that.
fn repetition(route: Route, thread: &Thread) -> Option<(Span, &'static str)> {
    let facts = route.facts;
    if let Some(it) = route.contexts().find_map(|context| facts.loops_at(context).next()) {
        return Some((it.span, "this loop repeats it"));
    }
    if let Some(call) =
        route.calls().find(|it| it.through.is_some_and(|name| name.ends_with("each")))
    {
        return Some((call.span, "this callback runs for each element"));
    }
    let entry = route.entry();
    let method = facts.bodies[entry].function().filter(|it| it.name.is_some())?;
    let is_joined = facts.joins.iter().any(|join| join.context.body == thread.context.body);
    let is_open = facts.role == Role::Service
        && matches!(method.access, Access::Public | Access::Package)
        && !facts.is_constructor(entry)
        && !facts.bodies[entry].name()?.starts_with("on");
    (is_open && !is_joined).then_some((method.span, "any second call of this method does that"))
}
