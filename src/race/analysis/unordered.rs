//! Pairs of actions that bear on each other and that nothing orders.

use foldhash::HashSet;

use super::History;
use super::cells::{Cells, Touch};
use super::clocks::Clocks;
use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Entry, PlacePart, Trace, Wait};
use crate::diagnostic::Span;

/// What one task has done to one cell from one place in the source.
pub struct Visit {
    task: usize,
    span: Span,
    pub touch: Touch,
    /// The entry of the last time.
    pub last: usize,
    /// The entry of the first time since another task came between.
    pub first: usize,
    interrupted: bool,
}

/// Calls `pair` with each earlier visit that an entry depends on and is not ordered after. An attempt
/// on a lock counts as a visit to it, since either of two tasks may get there first.
pub fn each_pair(history: &History, cells: &Cells, mut pair: impl FnMut(&Visit, usize, Touch)) {
    let mut clocks = Clocks::new(&history.trace);
    let mut visits: Vec<Vec<Visit>> = vec![];
    visits.resize_with(cells.count() + history.trace.locks.len(), Vec::new);
    for (index, entry) in history.raced() {
        let &Entry { task, span, .. } = entry;
        let mut touches = cells.touches(index);
        if let Action::Acquire(lock, mode) | Action::Park(Wait::Lock { lock, mode, .. }) =
            entry.action
        {
            let touch = if mode == LockMode::Exclusive { Touch::Write } else { Touch::Read };
            touches.push((cells.count() + lock, touch));
        }
        for (cell, touch) in touches {
            let mut known = false;
            for visit in &mut visits[cell] {
                if visit.task == task && visit.span == span && visit.touch == touch {
                    if std::mem::take(&mut visit.interrupted) {
                        visit.first = index;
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
                visits[cell].push(Visit {
                    task,
                    span,
                    touch,
                    last: index,
                    first: index,
                    interrupted: false,
                });
            }
        }
        clocks.advance(index, entry);
    }
}

/// An action of the program, named so that it can be recognised under another schedule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    /// One statement may touch many variables, of which few matter.
    part: Option<PlacePart>,
}

impl Site {
    #[inline]
    pub fn of(entry: &Entry, trace: &Trace) -> Option<Self> {
        let part = match entry.action {
            Action::Access(place, _) => match trace.place_at(place).part {
                PlacePart::Element(_) => Some(PlacePart::Element(0)),
                part => Some(part),
            },
            Action::Acquire(..) | Action::Park(Wait::Lock { .. }) => None,
            _ => return None,
        };
        Some(Self { span: entry.span, part })
    }
}

/// The sites before which a switch could have changed this run.
pub fn racy_sites(history: &History, cells: &Cells) -> HashSet<Site> {
    let mut racy = vec![false; history.trace.entries.len()];
    each_pair(history, cells, |visit, index, _| (racy[visit.last], racy[index]) = (true, true));
    let entries = history.trace.entries.iter().zip(racy).filter(|(_, racy)| *racy);
    entries.filter_map(|(entry, _)| Site::of(entry, &history.trace)).collect()
}
