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

fn each_unguarded(history: &History, cells: &Cells, mut found: impl FnMut(usize)) {
    type Held = SmallVec<[(usize, LockMode); 2]>;
    let excludes = |ours: &Held, theirs: &Held| {
        ours.iter().any(|&(lock, mode)| {
            theirs.iter().any(|it| it.0 == lock && [mode, it.1].contains(&LockMode::Exclusive))
        })
    };
    let mut clocks = Clocks::new(&history.trace).without_locks();
    let mut held = vec![Held::new(); history.trace.tasks.len()];
    // For each cell, the last entry of each task, touch and set of locks.
    let mut uses = vec![Vec::<(usize, Touch, Held, usize)>::new(); cells.count()];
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
            for (task, other, theirs, last) in &mut uses[cell] {
                if (*task, *other, &*theirs) == (entry.task, touch, &*held) {
                    (*last, known) = (index, true);
                } else if touch.depends_on(*other)
                    && !clocks.precedes(*last, *task, entry.task)
                    && !excludes(held, theirs)
                {
                    found(*last);
                    found(index);
                }
            }
            if !known && uses[cell].len() < USES {
                uses[cell].push((entry.task, touch, held.clone(), index));
            }
        }
        clocks.advance(index, entry);
    }
}
