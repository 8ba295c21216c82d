//! The reports of faults that need no conflict: deadlocks, upgrades, lost errors and skipped blocks.

use super::scene::{Scene, list, position};
use super::{Account, story};
use crate::concurrency::simulation::{Action, Wait};
use crate::diagnostic::{Diagnostic, Span};
use crate::race::analysis::{Blocked, Locks};
use crate::race::cause::Timeout;

pub fn deadlock(scene: Scene, cycle: &[Blocked]) -> Account {
    let mut key: Vec<_> = cycle
        .iter()
        .flat_map(|link| link.hold.map(|hold| hold.taken).into_iter().chain([link.wait]))
        .collect();
    key.sort_unstable();
    let (mut diagnostic, help) = match cycle {
        [Blocked { wait, hold: Some(hold), .. }] => upgrade(scene, *wait, hold.lock),
        _ => cycle_of_waits(scene, cycle),
    };
    for &index in key.iter().rev() {
        let text = format!("{} {}", scene.who(index), scene.action(index));
        diagnostic = diagnostic.label(scene.entry(index).span, text);
    }
    diagnostic = diagnostic.footer("steps", story::tell(scene, &key));
    let links: Vec<_> = cycle.iter().map(|link| tell_link(scene, link)).collect();
    diagnostic =
        diagnostic.footer(if cycle.len() > 1 { "cycle" } else { "where" }, links.join("\n"));
    Account { diagnostic, help: help.into(), key, variable: None }
}

/// The headline and the fix.
fn upgrade(scene: Scene, wait: usize, lock: usize) -> (Diagnostic, &'static str) {
    let (who, lock) = (scene.who(wait), scene.lock(lock));
    let message = format!("{who} asked for {lock} exclusively while it held it readonly");
    let help = "a lock cannot be upgraded: leave the readonly block first and test again inside \
                the exclusive one, or make the outer lock exclusive";
    (Diagnostic::error(message).code("lock-upgrade"), help)
}

fn cycle_of_waits(scene: Scene, cycle: &[Blocked]) -> (Diagnostic, &'static str) {
    let mut waits = cycle.iter().map(|link| scene.entry(link.wait));
    let mut tasks: Vec<_> = waits.clone().map(|wait| wait.task).collect();
    tasks.sort_unstable();
    let names = list(tasks.into_iter().map(|task| scene.task(task)).collect());
    let help = if waits.any(|wait| matches!(wait.action, Action::Park(Wait::Join(_)))) {
        "leave the lock before joining a thread that needs it"
    } else {
        "take the locks in one order everywhere, for example sorted by name"
    };
    let message = format!("{names} wait for each other until one times out");
    (Diagnostic::error(message).code("deadlock"), help)
}

fn tell_link(scene: Scene, link: &Blocked) -> String {
    let (waiter, blocker) = (scene.who(link.wait), scene.task(link.by));
    let link_text = match (scene.entry(link.wait).action, link.hold) {
        (_, Some(hold)) if hold.task == scene.entry(link.wait).task => {
            format!("{waiter} is in its own way at {}", position(scene.entry(link.wait).span))
        }
        (_, Some(hold)) => {
            format!("{waiter} needs {}, which {blocker} holds", scene.lock(hold.lock))
        }
        (Action::Park(Wait::Lock { lock, .. }), None) => {
            format!("{waiter} needs {}, and is queued behind {blocker}", scene.lock(lock))
        }
        _ => format!("{waiter} joins {blocker}"),
    };
    scene.calls(link.wait).take(4).fold(link_text, |text, call| format!("{text}\n  {call}"))
}

pub fn lost_error(scene: Scene, task: usize, span: Span, message: &str) -> Account {
    let diagnostic = Diagnostic::error(format!("{} failed, and nothing noticed", scene.task(task)));
    let help =
        "join it with `throwOnError=true`, or look at its `status` or `error` after the join";
    let diagnostic = diagnostic.code("lost-error").label(span, scene.hide(message));
    Account { diagnostic, help: help.into(), key: vec![], variable: None }
}

pub fn skipped_block(scene: Scene, timeout: Timeout) -> Account {
    let who = scene.who(timeout.wait);
    let message = format!("{who} skipped a block because its lock was busy, and nothing noticed");
    let help = "remove `throwOnTimeout=false`, or test `cflock.succeeded` after the block";
    gave_up(scene, timeout, Diagnostic::error(message).code("skipped-block"), help)
}

pub fn timed_out(scene: Scene, timeout: Timeout) -> Account {
    let message = format!("{} timed out while others held a lock", scene.who(timeout.wait));
    let help = "move the slow work out of the lock, or make the timeout longer than all who may queue take";
    gave_up(scene, timeout, Diagnostic::error(message).code("lock-timeout"), help)
}

fn gave_up(
    scene: Scene,
    Timeout { wait, given_up, .. }: Timeout,
    headline: Diagnostic,
    help: &str,
) -> Account {
    let entry = scene.entry(wait);
    let holders = Locks::before(&scene.history.trace, wait + 1).blockers(entry.task);
    let taken = holders.first().and_then(|link| link.hold).map(|hold| hold.taken);
    let mut diagnostic =
        headline.label(entry.span, format!("{} {}", scene.who(wait), scene.action(given_up)));
    if let Some(taken) = taken.filter(|&taken| scene.entry(taken).span != entry.span) {
        diagnostic =
            diagnostic.label(scene.entry(taken).span, format!("{} held it", scene.who(taken)));
    }
    let key: Vec<_> = taken.into_iter().chain([wait, given_up]).collect();
    Account {
        diagnostic: diagnostic.footer("steps", story::tell(scene, &key)),
        help: help.into(),
        key,
        variable: None,
    }
}
