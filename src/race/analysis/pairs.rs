//! Pairs of actions that bear on each other and that nothing orders.

use foldhash::HashMap;

use super::History;
use super::cells::Touch;
use super::clocks::Clocks;
use crate::concurrency::simulation::{Action, Entry, Wait};
use crate::diagnostic::Span;

/// What one task has done to one cell from one place in the source.
pub struct Visit {
    task: usize,
    span: Span,
    pub touch: Touch,
    /// The entry of the first time since another task came between.
    pub burst: usize,
    /// The entry of the last time.
    pub last: usize,
    interrupted: bool,
}

/// Calls `pair` with each earlier visit that an entry depends on, and that `clocks` do not put before it.
///
/// An attempt on a lock counts as a visit to it, since either of two tasks may get there first. So
/// does the release of a lock that some block would skip.
pub fn each_pair(
    history: &History,
    mut clocks: Clocks,
    mut pair: impl FnMut(&Visit, usize, Touch),
) {
    let mut visits = HashMap::<usize, Vec<Visit>>::default();
    for (index, entry) in history.meetings() {
        let &Entry { task, span, .. } = entry;
        let mut touches = history.touches(index);
        let on_lock = |lock, touch| history.lock_cell(lock).map(|cell| (cell, touch));
        touches.extend(match entry.action {
            Action::Acquire(lock, mode) | Action::Park(Wait::Lock { lock, mode, .. }) => {
                on_lock(lock, Touch::of_attempt(mode))
            }
            Action::Release(lock, _) if history.trace.skippable.contains(&lock) => {
                on_lock(lock, Touch::Insert)
            }
            _ => None,
        });
        for (cell, touch) in touches {
            let (visits, mut known) = (visits.entry(cell).or_default(), false);
            for visit in visits.iter_mut() {
                if visit.task == task && visit.span == span && visit.touch == touch {
                    if std::mem::take(&mut visit.interrupted) {
                        visit.burst = index;
                    }
                    (visit.last, known) = (index, true);
                } else if visit.task != task && touch.depends_on(visit.touch) {
                    if !clocks.precedes(visit.last, visit.task, task) {
                        pair(visit, index, touch);
                    }
                    visit.interrupted = true;
                }
            }
            if !known {
                let (burst, last) = (index, index);
                visits.push(Visit { task, span, touch, burst, last, interrupted: false });
            }
        }
        clocks.advance(index, entry);
    }
}
