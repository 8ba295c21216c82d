//! Accesses that share no lock with a rival access, although locks may have happened to order the two
//! (Savage et al., 1997).
//!
//! In a loop that nearly always locks, the one turn that forgets to is ordered by its neighbours under
//! almost every schedule, so the search would never learn to switch there.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::cells::{Cells, Touch};
use super::clocks::Clocks;
use super::{History, Site};
use crate::concurrency::LockMode;
use crate::concurrency::simulation::Action;

/// How many ways of using one cell are compared for their locks.
const USES: usize = 32;

/// In a run of no more entries than this, switches at the locks soon expose every racy site.
const SHORT_RUN: usize = 300;

pub fn unguarded_sites(history: &History) -> HashSet<Site> {
    let (trace, mut sites) = (&history.trace, HashSet::default());
    if !trace.locks.is_empty() && trace.entries.len() > SHORT_RUN {
        let add = |index: usize| sites.extend(Site::of(&trace.entries[index], trace));
        each_unguarded(history, &Cells::contended(history), add);
    }
    sites
}

/// The locks that a task holds.
type Held = SmallVec<[(usize, LockMode); 2]>;

/// One way in which one task has used a cell.
#[derive(Clone)]
struct Use {
    task: usize,
    touch: Touch,
    held: Held,
    /// The entry of the last time.
    last: usize,
}

fn exclude_each_other(ours: &Held, theirs: &Held) -> bool {
    ours.iter().any(|&(lock, mode)| theirs.iter().any(|it| it.0 == lock && mode.excludes(it.1)))
}

fn each_unguarded(history: &History, cells: &Cells, mut found: impl FnMut(usize)) {
    let mut clocks = Clocks::new(&history.trace).without_locks();
    let mut held = vec![Held::new(); history.trace.tasks.len()];
    let mut uses = vec![Vec::<Use>::new(); cells.count()];
    for (index, entry) in history.raced() {
        let held = &mut held[entry.task];
        match entry.action {
            Action::Acquire(lock, mode) => held.push((lock, mode)),
            Action::Release(lock, mode) => {
                if let Some(at) = held.iter().rposition(|&it| it == (lock, mode)) {
                    held.remove(at);
                }
            }
            _ => {}
        }
        for (cell, touch) in cells.touches(index) {
            let mut known = false;
            for other in &mut uses[cell] {
                if other.task == entry.task && other.touch == touch && other.held == *held {
                    (other.last, known) = (index, true);
                } else if touch.depends_on(other.touch)
                    && !clocks.precedes(other.last, other.task, entry.task)
                    && !exclude_each_other(held, &other.held)
                {
                    found(other.last);
                    found(index);
                }
            }
            if !known && uses[cell].len() < USES {
                uses[cell].push(Use { task: entry.task, touch, held: held.clone(), last: index });
            }
        }
        clocks.advance(index, entry);
    }
}
