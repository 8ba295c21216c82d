use foldhash::HashSet;

use super::Rule;
use crate::check::facts::{Access, Action, Facts, Root, Step, TOP, Thread, Word};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::Scope;

pub static RULE: Rule = Rule {
    name: "thread-reads-local",
    severity: Severity::Error,
    what: "A thread's body reads an argument or a local of the function that starts it.",
    why: "\
A thread has locals and arguments of its own, and cannot see the function's. The read throws, the
thread ends, and the page is not told.",
    bad: r#"
function notify(orderId) {
    thread name="mail_#orderId#" { sendReceipt(arguments.orderId); }
}"#,
    good: r#"
function notify(orderId) {
    thread name="mail_#orderId#" orderId=orderId { sendReceipt(attributes.orderId); }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    let mut optional = HashSet::default();
    for (read, thread, name) in facts.thread_reads() {
        // Code that first asks whether something exists is prepared for it not to.
        if read.action == Action::Probe {
            optional.insert(&read.place);
        }
        if optional.contains(&read.place) {
            continue;
        }
        let (name, message, help) = if let Some(name) = never_passed(facts, read, thread) {
            let message = format!("this thread is not given the attribute `{name}`");
            (name, message, format!("add `{name}=…` where the thread starts"))
        } else if is_out_of_reach(facts, read, thread, name) {
            let message = format!("a thread cannot see `{name}` of the function that starts it");
            (name, message, format!("pass it as an attribute, and read `attributes.{name}`"))
        } else {
            continue;
        };
        if reported.insert((thread.body, name)) {
            let finding = RULE
                .finding(message)
                .label(read.span, "this does not exist in the thread")
                .label(thread.tag.span, "the thread starts here");
            findings.push(finding.help(help));
        }
    }
    findings
}

fn never_passed<'t>(facts: &Facts<'t>, read: &Access<'t>, thread: &Thread) -> Option<Word<'t>> {
    let attributes = (Root::Local(thread.body), Word("attributes"));
    let [_, Step::Key(name), ..] = read.place.steps[..] else { return None };
    let is_missing = read.place.variable() == Some(attributes)
        && thread.tag.attribute(name.0).is_none()
        && facts.writes(attributes).next().is_none();
    is_missing.then_some(name)
}

fn is_out_of_reach<'t>(
    facts: &Facts<'t>,
    read: &Access<'t>,
    thread: &Thread,
    name: Word<'t>,
) -> bool {
    let starter = thread.context.body;
    let is_missing = match (read.scope, read.place.root) {
        (Some(Scope::Arguments | Scope::Local), Root::Local(owner)) => {
            owner == thread.body && !facts.bodies[owner].locals.contains(&name)
        }
        (None, Root::Scope(Scope::Variables)) => {
            !facts.is_field(name)
                && facts.functions.get(&name).is_none_or(|&it| facts.bodies[it].parent.is_some())
        }
        _ => false,
    };
    is_missing
        && starter != TOP
        && (facts.bodies[starter].locals.contains(&name) || read.scope == Some(Scope::Arguments))
}
