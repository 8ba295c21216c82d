//! Stale writes: a task reads a place, another writes it, and then the first writes it.
//!
//! Locks do not prevent these, so they are looked for whether or not the accesses are ordered. Three
//! patterns of that form are in order, and are left out:
//!
//! - a thread reads again before it writes, as a worker does with a locked queue;
//! - a request *settles* its read by writing under the same lock, and later reads afresh, as it does
//!   when it borrows from a pool and gives back;
//! - a task reads back what it put in a scratch variable.
//!
//! To look twice and see a change is in order too, unless a request has crashed. Then a second look at
//! what was tested or listed under an earlier lock counts as well.

use smallvec::SmallVec;

use super::History;
use super::cells::{Cells, Touch};
use super::conflicts::Conflict;
use crate::concurrency::simulation::Action;

/// What one task knows of one cell.
#[derive(Clone, Default)]
struct Knowledge {
    task: usize,
    /// Whether it wrote the cell before it ever read it.
    scratch: bool,
    /// The section of its last write.
    written_in: Option<usize>,
    /// The entry and the section of its last read.
    read: Option<(usize, usize)>,
    outdated: Option<Outdated>,
}

#[derive(Clone, Copy)]
struct Outdated {
    read: usize,
    foreign_write: usize,
    /// The last of them, if others wrote again before the task came back.
    last_foreign_write: Option<usize>,
    settled: bool,
    refreshed: bool,
}

pub fn each_stale_write(history: &History, cells: &Cells, mut found: impl FnMut(Conflict)) {
    let mut known = vec![SmallVec::<[Knowledge; 2]>::new(); cells.count()];
    // For each task, how many locks it holds, and a number for this stretch with or without any.
    let mut sections = vec![(0, 0); history.trace.tasks.len()];
    // For each container, the entry that last rearranged it, which outdates what was read from it.
    let mut last_writes = vec![None::<usize>; cells.count()];
    for (index, entry) in history.raced() {
        let task = entry.task;
        let (depth, section) = &mut sections[task];
        if let Action::Acquire(..) | Action::Release(..) = entry.action {
            let before = *depth;
            *depth += if matches!(entry.action, Action::Acquire(..)) { 1 } else { -1 };
            *section += usize::from(before == 0 || *depth == 0);
        }
        for (cell, touch) in cells.touches(index) {
            let all = &mut known[cell];
            let position =
                all.iter().position(|knowledge| knowledge.task == task).unwrap_or_else(|| {
                    all.push(Knowledge {
                        task,
                        scratch: touch == Touch::Write,
                        ..Default::default()
                    });
                    all.len() - 1
                });
            if let Some(rearranged) = cells.whole_of(cell).and_then(|whole| last_writes[whole])
                && history.trace.entries[rearranged].task != task
                && all[position].read.is_some_and(|(read, _)| read < rearranged)
            {
                all[position].outdate(rearranged);
            }
            if touch == Touch::Read {
                let tested = all[position].outdated.filter(|outdated| !outdated.refreshed);
                all[position].note_read(index, *section);
                if history.has_crash && last_writes[cell].is_some() {
                    let listed = || {
                        let keys = &known[cells.shape_of(cell)?];
                        keys.iter().find(|knowledge| knowledge.task == task)?.outdated
                    };
                    let stale = tested.or_else(listed).filter(|outdated| !outdated.settled);
                    stale.into_iter().for_each(|it| {
                        found(Conflict {
                            first: it.read,
                            second: it.foreign_write,
                            stale_use: Some(index),
                        })
                    });
                }
                continue;
            }
            if let Some(Outdated { read, foreign_write, last_foreign_write, settled, refreshed }) =
                all[position].outdated.take()
            {
                let same_request = history.requests[history.trace.entries[foreign_write].task]
                    == history.requests[task];
                // An append looks at the length by itself.
                let refreshed = refreshed || (settled && touch != Touch::Write);
                // An append lands on whichever element is next, whatever was once read there.
                let is_incidental = touch == Touch::Append && history.is_side_effect(index);
                if !(is_incidental || refreshed && (same_request || settled)) {
                    // A test may pass after the first of many writes, and fail only after the last.
                    for second in [foreign_write].into_iter().chain(last_foreign_write) {
                        found(Conflict { first: read, second, stale_use: Some(index) });
                    }
                }
            }
            (all[position].written_in, last_writes[cell]) = (Some(*section), Some(index));
            all.iter_mut()
                .filter(|other| other.task != task)
                .for_each(|other| other.outdate(index));
        }
    }
}

impl Knowledge {
    fn note_read(&mut self, index: usize, section: usize) {
        if let Some(outdated) = &mut self.outdated {
            outdated.refreshed = true;
        }
        if !(self.scratch && self.written_in == Some(section)) {
            self.read = Some((index, section));
        }
    }

    fn outdate(&mut self, foreign_write: usize) {
        if let Some((read, section)) = self.read.take() {
            let settled = self.written_in == Some(section);
            self.outdated = Some(Outdated {
                read,
                foreign_write,
                last_foreign_write: None,
                settled,
                refreshed: false,
            });
        } else if let Some(outdated) = &mut self.outdated {
            outdated.last_foreign_write = Some(foreign_write);
        }
    }
}
