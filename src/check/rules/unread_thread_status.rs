use super::Rule;
use crate::check::facts::literal::truth;
use crate::check::facts::{Access, Action, Facts, Root, Step};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::Scope;

pub static RULE: Rule = Rule {
    name: "unread-thread-status",
    severity: Severity::Note,
    what: "Threads are joined, and nothing looks at how they ended.",
    why: "\
An error in a thread does not reach the page, and a join that times out says nothing. The page goes
on as if the work had been done.",
    bad: r#"
thread name="saver" { save(); }
thread action="join" name="saver";"#,
    good: r#"
thread name="saver" { save(); }
thread action="join" name="saver";
if (cfthread.saver.status != "COMPLETED") writeOutput("Not saved.");"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    if facts.joins.is_empty() {
        return vec![];
    }
    let mut last_look = vec![None; facts.bodies.len()];
    for look in facts.accesses.iter().filter(|access| may_see_status(access)) {
        last_look[look.context.body] = Some(look.span);
        for call in facts.routes(look.context).flat_map(|route| route.calls()) {
            let last = &mut last_look[call.context.body];
            *last = (*last).max(Some(call.span));
        }
    }
    let unread = facts.joins.iter().filter(|join| {
        let throws =
            join.tag.attribute("throwOnError").is_some_and(|it| truth(&it.value) != Some(false));
        let mut contexts = facts.routes(join.context).flat_map(|route| route.contexts());
        let is_read_by_caller =
            contexts.any(|it| it.body != join.context.body && last_look[it.body].is_some());
        !throws && last_look[join.context.body] < Some(join.tag.span) && !is_read_by_caller
    });
    unread
        .map(|join| {
            RULE.finding("nothing after this join looks at the threads' status")
                .at(join.tag.span)
                .help("test `cfthread[name].status`, or join with `throwOnError=\"true\"`")
        })
        .collect()
}

/// A read of `status` or `error`, or of a whole thread, which other code may then look into.
fn may_see_status(access: &Access) -> bool {
    let is_whole_thread = access.place.root == Root::Scope(Scope::Cfthread)
        && access.place.steps.len() <= 1
        && access.action != Action::Probe;
    let is_status =
        |step: &Step| matches!(step, Step::Key(key) if key.is_any(&["status", "error"]));
    !access.action.writes() && (is_whole_thread || access.place.steps.iter().skip(1).any(is_status))
}
