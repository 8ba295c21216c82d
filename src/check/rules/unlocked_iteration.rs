use super::Rule;
use crate::check::facts::{Access, Action, Facts, Loop};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "unlocked-iteration",
    severity: Severity::Warning,
    what: "A loop walks a collection without the lock under which entries are removed.",
    why: "\
A key that the loop has reached can be deleted before the loop reads its value, and that read then
throws.",
    bad: r#"
function evict(key) {
    lock name="cache" timeout="5" { structDelete(application.cache, key); }
}
function show() {
    for (var key in application.cache) writeOutput(application.cache[key]);
}"#,
    good: r#"
function evict(key) {
    lock name="cache" timeout="5" { structDelete(application.cache, key); }
}
function show() {
    lock name="cache" type="readonly" timeout="5" {
        for (var key in application.cache) writeOutput(application.cache[key]);
    }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    facts.loops.iter().filter_map(|it| inspect(facts, it)).collect()
}

fn inspect<'t>(facts: &Facts<'t>, it: &Loop) -> Option<Diagnostic> {
    let walk = &facts.accesses[it.collection?];
    facts
        .contended_routes(walk)
        .find(|route| facts.may_be_shared(walk) && route.is_unlocked(walk))?;
    let (removal, route) = facts.locked_writes_to(walk).find(|(write, _)| {
        write.action == Action::Delete && write.place.steps.len() == walk.place.steps.len() + 1
    })?;
    // The first use of an entry decides: a loop that looks before it reads is prepared.
    let is_entry = |access: &&Access<'t>| removal.place.may_contain(&access.place);
    let read = facts.accesses[it.accesses.clone()].iter().find(is_entry)?;
    let lock = route.protection(removal).next().filter(|_| read.action != Action::Probe)?;
    let finding = RULE
        .finding(format!("`{}` is walked without the lock that guards it", walk.place))
        .label(walk.span, "no lock is held")
        .label(read.span, "the entry may be gone by now")
        .label(removal.span, format!("entries are removed under {lock}"));
    Some(finding.help("hold that lock around the loop, or walk a copy made under it"))
}
