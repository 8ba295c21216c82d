use foldhash::HashSet;

use super::Rule;
use crate::check::facts::{Access, Facts, Root, Thread};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::Scope;

pub static RULE: Rule = Rule {
    name: "thread-reads-loop-index",
    severity: Severity::Warning,
    what: "A thread's body reads a variable that the loop around it keeps changing.",
    why: "\
The thread runs some time after it is started. By then the loop has moved on, so several threads see
the same value and other values are never seen.",
    bad: r#"
for (i = 1; i <= 3; i++) {
    thread name="part#i#" { process(i); }
}"#,
    good: r#"
for (i = 1; i <= 3; i++) {
    thread name="part#i#" part=i { process(attributes.part); }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    for (read, thread, name) in facts.thread_reads() {
        if let Some(change) = change_by_loop(facts, read, thread)
            && reported.insert((thread.body, name))
        {
            findings.push(
                RULE.finding(format!(
                    "this thread reads `{name}` after the loop may have moved on"
                ))
                .label(read.span, "read when the thread gets to run")
                .label(change.span, "set anew on each round")
                .help(format!("pass it as an attribute, and read `attributes.{name}`")),
            );
        }
    }
    findings
}

fn change_by_loop<'f, 't>(
    facts: &'f Facts<'t>,
    read: &Access<'t>,
    thread: &Thread,
) -> Option<&'f Access<'t>> {
    // A loop that joins in each round, and all loops around it, wait for the thread.
    let outermost = facts.loops_at(thread.context).take_while(|it| !it.has_join).last()?;
    let variable = read.place.variable().filter(|it| it.0 == Root::Scope(Scope::Variables))?;
    facts.writes_among(variable, outermost.accesses.clone()).find(|write| {
        // What the loop changes under a lock, it shares with the threads on purpose.
        write.place.is_whole()
            && !write.action.is_in_place()
            && write.context.lock == thread.context.lock
    })
}
