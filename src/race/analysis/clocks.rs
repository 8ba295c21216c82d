//! Vector clocks: which entries are ordered by locks, starts and joins.

use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Entry, Trace};

/// For each task, how much of the trace is known to have happened: an index past its last entry.
type Clock = Vec<u32>;

pub struct Clocks {
    tasks: Vec<Clock>,
    /// What writers and what readers have left with each lock. Readers do not order each other, so one
    /// clock would hide writes that are made under readonly locks.
    locks: Vec<(Clock, Clock)>,
    heeds_locks: bool,
}

fn merge(into: &mut Clock, from: &Clock) {
    into.resize(into.len().max(from.len()), 0);
    into.iter_mut().zip(from).for_each(|(mine, &theirs)| *mine = theirs.max(*mine));
}

impl Clocks {
    pub fn new(trace: &Trace) -> Self {
        let tasks = (0..trace.tasks.len()).map(|task| vec![0; task + 1]).collect();
        Self { tasks, locks: vec![Default::default(); trace.locks.len()], heeds_locks: true }
    }

    /// Clocks for the order that holds under every schedule: that of starts and joins.
    pub fn without_locks(self) -> Self {
        Self { heeds_locks: false, ..self }
    }

    /// Whether the entry at `index`, made by `author`, is ordered before what `task` does next.
    #[inline]
    pub fn precedes(&self, index: usize, author: usize, task: usize) -> bool {
        self.tasks[task].get(author).is_some_and(|&known| known as usize > index)
    }

    #[inline]
    pub fn advance(&mut self, index: usize, entry: &Entry) {
        let task = entry.task;
        self.tasks[task][task] = index as u32 + 1;
        match entry.action {
            Action::Acquire(lock, mode) if self.heeds_locks => {
                let (writers, readers) = &self.locks[lock];
                merge(&mut self.tasks[task], writers);
                if mode == LockMode::Exclusive {
                    merge(&mut self.tasks[task], readers);
                }
            }
            Action::Release(lock, mode) if self.heeds_locks => {
                let (writers, readers) = &mut self.locks[lock];
                merge(
                    if mode == LockMode::Exclusive { writers } else { readers },
                    &self.tasks[task],
                );
            }
            Action::Spawn(child) => self.pass(task, child),
            Action::Join(other) => self.pass(other, task),
            _ => {}
        }
    }

    fn pass(&mut self, from: usize, to: usize) {
        if let Ok([from, to]) = self.tasks.get_disjoint_mut([from, to]) {
            merge(to, from);
        }
    }
}
