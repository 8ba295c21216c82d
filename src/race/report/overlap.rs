//! The report of a run that is wrong although no one conflict is to blame. It shows where a task was overtaken.

use super::scene::{Scene, stretch};
use super::{Account, story};
use crate::diagnostic::Diagnostic;

/// The most steps that are told. A replay tells them all.
const STEPS_SHOWN: usize = 12;

pub fn account(scene: Scene) -> Account {
    let mut diagnostic =
        Diagnostic::error("the outcome depends on timing, though no one conflict is to blame")
            .code("timing");
    let mut accesses = story::notable(scene);
    accesses.retain(|&index| scene.entry(index).access().is_some());
    let task = |index: usize| scene.entry(index).task;
    let mut switches = accesses.array_windows().filter(|&&[a, b]| task(a) != task(b));
    let gap = switches.find_map(|&[before, rival]| {
        let after = accesses.iter().find(|&&it| it > rival && task(it) == task(before))?;
        Some([before, rival, *after])
    });
    let Some(key @ [before, rival, after]) = gap else {
        let help = "make each wait for what it needs, with a join or a lock".into();
        return Account { diagnostic, help, key: vec![], variable: None };
    };
    let [start, end] = [before, after].map(|index| scene.entry(index).span);
    let (who, other) = (scene.who(before), scene.who(rival));
    diagnostic = diagnostic.label(start, format!("{other} got in after {who} had done this"));
    if start != end {
        diagnostic = diagnostic.label(end, format!("and before {who} did this"));
    }
    if accesses.len() <= STEPS_SHOWN {
        diagnostic = diagnostic.footer("steps", story::tell(scene, &accesses));
    }
    let help = format!("if nothing may come between them, hold one lock {}", stretch(start, end));
    Account { diagnostic, help, key: key.into(), variable: None }
}
