//! The report of a task that another got in the middle of, although each step was safe by itself.

use super::scene::{Scene, list, stretch};
use super::{Account, story};
use crate::concurrency::AccessKind;
use crate::diagnostic::{Diagnostic, Span};
use crate::race::analysis::{Hold, Interruption};
use crate::race::cause::Cause;
use crate::race::variable::Variable;

pub fn account(scene: Scene, interruption: Interruption) -> Account {
    let Interruption { before, follows, precedes, after } = interruption;
    let variables =
        Variable::all_of(scene.history, scene.names, &Cause::Interruption(interruption));
    let (kind, message) = headline(scene, interruption, &variables);
    let mut key = interruption.entries().to_vec();
    key.sort_unstable();
    key.dedup();

    let mut diagnostic = scene.label(Diagnostic::error(message).code(kind), after, &key);
    let (start, end) = parting(scene, before, after);
    for (span, index) in [(start, before), (end, after)] {
        if !diagnostic.labels.iter().any(|label| label.location.span == span) {
            let order = if index == before { "first" } else { "second" };
            diagnostic = diagnostic
                .label(span, format!("{} took its {order} step in here", scene.who(index)));
        }
    }
    diagnostic = diagnostic.footer("steps", story::tell(scene, &story::with_locks(scene, &key)));
    diagnostic = diagnostic
        .footer("where", [after, follows.min(precedes)].map(|it| scene.whereabouts(it)).join("\n"));
    Account {
        diagnostic,
        help: fix(scene, interruption),
        key,
        variable: Some(scene.name(&variables[0])),
    }
}

fn is_read(scene: Scene, index: usize) -> bool {
    scene.entry(index).access().is_some_and(|(_, kind)| kind == AccessKind::Read)
}

fn headline(
    scene: Scene,
    interruption: Interruption,
    variables: &[Variable],
) -> (&'static str, String) {
    let (one, other) = scene.parties(interruption.before, interruption.follows);
    let what = list(variables.iter().map(|variable| scene.mention(variable)).collect());
    match interruption.entries().map(|index| is_read(scene, index)) {
        [false, true, true, false] => (
            "split-update",
            format!("{one} changed {what} in two steps, and {other} looked in between"),
        ),
        [true, _, _, true] => (
            "split-read",
            format!("{one} read {what} in two steps, and {other} made a change in between"),
        ),
        [true, false, true, false] if variables.len() > 1 => (
            "write-skew",
            format!("{one} and {other} each tested one of {what}, and then changed the other"),
        ),
        [true, _, _, false] => (
            "check-then-act",
            format!("{one} acted on what it had read, and {other} changed {what} in between"),
        ),
        [false, false, _, true] => (
            "split-read",
            format!("{one} wrote and then read {what}, and {other} made a change in between"),
        ),
        _ => {
            ("split-update", format!("{one} used {what} in two steps, and {other} got in between"))
        }
    }
}

/// Where the calls that lead to two entries of one task part, which is where a lock can cover both.
fn parting(scene: Scene, first: usize, second: usize) -> (Span, Span) {
    let calls = &scene.history.trace.calls;
    let [first, second] = [first, second].map(|index| {
        let entry = scene.entry(index);
        let stack = std::iter::successors(entry.call, |&call| calls[call as usize].caller);
        let mut steps = Vec::from_iter(stack.map(|call| (Some(call), calls[call as usize].site)));
        steps.reverse();
        steps.push((None, entry.span));
        steps
    });
    let parted =
        first.iter().zip(&second).find(|(a, b)| a != b && a.1.is_in_source() && b.1.is_in_source());
    let (start, end) = parted.or(first.last().zip(second.last())).expect("each has its own span");
    (start.1, end.1)
}

fn fix(scene: Scene, Interruption { before, follows, precedes, after }: Interruption) -> String {
    if [before, after].iter().all(|&index| scene.history.is_in_database(index)) {
        return match [before, after].map(|index| is_read(scene, index)) {
            [true, true] => "let the database decide: read both in one statement",
            [false, false] => "let the database decide: make both changes in one transaction",
            _ => "let the database decide: do both in one transaction, and start it by locking a row that both use, with `SELECT … FOR UPDATE`",
        }
        .into();
    }
    let around = |first: usize, second: usize| {
        let (start, end) = parting(scene, first.min(second), first.max(second));
        stretch(start, end)
    };
    let theirs = scene.held_at(follows);
    let is_common = |hold: &Hold| theirs.iter().any(|it| it.lock == hold.lock);
    let common = scene.held_at(before).into_iter().find(is_common);
    let is_unbroken = |hold: Hold| {
        scene
            .held_at(precedes)
            .iter()
            .any(|it| it.lock == hold.lock && theirs.iter().any(|own| own.taken == it.taken))
    };
    let (own, other) = (around(before, after), around(follows, precedes));
    let lock = common.map_or("one lock".into(), |hold| scene.lock(hold.lock));
    let only_reads = [before, after].iter().all(|&index| is_read(scene, index));
    let mode = if only_reads { "" } else { " exclusively" };
    let also = if own == other || common.is_some_and(is_unbroken) {
        String::new()
    } else {
        format!(", and {other}")
    };
    format!("hold {lock}{mode}, without a break, {own}{also}")
}
