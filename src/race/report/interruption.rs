//! Where a task was overtaken, for a run whose outcome is unexpected although nothing conflicts.

use super::scene::{Scene, stretch};
use super::story;
use crate::diagnostic::Diagnostic;

/// The most steps that are told. A replay tells them all.
const STEPS_SHOWN: usize = 12;

/// Adds the first two accesses of one task between which another task got in, if there are any.
pub fn point_out(note: Diagnostic, scene: Scene) -> Diagnostic {
    let mut accesses = story::notable(scene);
    accesses.retain(|&index| scene.entry(index).access().is_some());
    let task = |index: usize| scene.entry(index).task;
    let mut switches = accesses.array_windows().filter(|&&[a, b]| task(a) != task(b));
    let gap = switches.find_map(|&[before, rival]| {
        let after = accesses.iter().find(|&&it| it > rival && task(it) == task(before))?;
        Some((before, rival, *after))
    });
    let Some((before, rival, after)) = gap else { return note };
    let [start, end] = [before, after].map(|index| scene.entry(index).span);
    let (who, other) = (scene.who(before), scene.who(rival));
    let mut note = note.label(start, format!("{other} got in after {who} had done this"));
    if start != end {
        note = note.label(end, format!("and before {who} did this"));
    }
    if accesses.len() <= STEPS_SHOWN {
        note = note.footer("steps", story::tell(scene, &accesses));
    }
    note.help(format!("if nothing may come between them, hold one lock {}", stretch(start, end)))
}
