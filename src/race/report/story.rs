//! A run told step by step.

use super::scene::{Scene, position};
use crate::concurrency::simulation::{Action, Wait};
use crate::race::analysis::Locks;

/// How many steps of a long story are told around each step that matters.
const CONTEXT: usize = 40;

/// The entries that say something about the order of tasks: not the engine's own, nor those of places
/// that only one task uses.
pub fn notable(scene: Scene) -> Vec<usize> {
    let entries = &scene.history.trace.entries;
    let is_notable = |&index: &usize| {
        let entry = &entries[index];
        let has_source = entry.span.is_in_source();
        match entry.action {
            Action::Access(..) => {
                has_source
                    && !scene.history.is_side_effect(index)
                    && scene.history.is_contended_step(index)
            }
            Action::Join(_) | Action::Probe(_) | Action::Expire(Wait::Lock { .. }) => false,
            Action::End => true,
            _ => has_source,
        }
    };
    scene.history.raced().map(|(index, _)| index).filter(is_notable).collect()
}

/// The few entries of a fault, with the takings and releases of the locks that were held at them.
pub fn with_locks(scene: Scene, key: &[usize]) -> Vec<usize> {
    let trace = &scene.history.trace;
    let last = key.iter().copied().max().unwrap_or(0);
    let mut steps = key.to_vec();
    for &index in key {
        let task = trace.entries[index].task;
        for hold in Locks::before(trace, index).held_by(task) {
            let is_release = |&later: &usize| {
                let entry = &trace.entries[later];
                entry.task == task && entry.action == Action::Release(hold.lock, hold.mode)
            };
            steps.push(hold.taken);
            steps.extend((index..last).find(is_release));
        }
    }
    steps.retain(|&index| key.contains(&index) || trace.entries[index].span.is_in_source());
    steps.sort_unstable();
    steps.dedup();
    steps
}

/// A numbered line for each step.
pub fn tell(scene: Scene, steps: &[usize]) -> String {
    table(scene, steps, |_| true).join("\n")
}

/// A whole run. Of a long one, only the ends and the parts around the `key` entries are told.
pub fn tell_all(scene: Scene, key: &[usize]) -> String {
    let steps = notable(scene);
    let near_key = key.iter().map(|entry| steps.partition_point(|step| step < entry));
    let anchors: Vec<_> = near_key.chain([0, steps.len()]).collect();
    let is_told = |number: usize| {
        steps.len() <= 5 * CONTEXT
            || anchors.iter().any(|anchor| anchor.abs_diff(number) <= CONTEXT / 2)
    };
    table(scene, &steps, is_told).join("\n")
}

fn table(scene: Scene, steps: &[usize], is_told: impl Fn(usize) -> bool) -> Vec<String> {
    let told = steps.iter().enumerate().filter(|&(number, _)| is_told(number));
    let row = |(number, &index): (usize, &usize)| {
        let entry = scene.entry(index);
        let position =
            if entry.action == Action::End { String::new() } else { position(entry.span) };
        (number, scene.who(index), position, scene.action(index))
    };
    let rows: Vec<_> = told.map(row).collect();
    let digits = steps.len().to_string().len();
    let who_width = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0);
    let position_width = rows.iter().map(|row| row.2.chars().count()).max().unwrap_or(0);
    let (mut lines, mut next) = (vec![], 0);
    for (number, who, position, action) in rows {
        if number > next {
            lines.push(format!("{:digits$}  … {} more steps", "", number - next));
        }
        next = number + 1;
        lines.push(format!(
            "{next:digits$}. {who:who_width$}  {position:position_width$}  {action}"
        ));
    }
    lines
}
