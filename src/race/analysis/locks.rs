//! Who holds and who awaits each lock as a run goes on, and the cycles in that.

use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Entry, Trace, Wait};

#[derive(Clone, Copy)]
pub struct Hold {
    pub task: usize,
    pub lock: usize,
    pub mode: LockMode,
    /// The entry at which it was taken.
    pub taken: usize,
    /// The entry at which it was asked for, which is earlier if there was a wait.
    pub asked: usize,
}

/// One link of a deadlock.
#[derive(Clone, Copy)]
pub struct Blocked {
    /// The entry at which a task began to wait.
    pub wait: usize,
    pub by: usize,
    /// What `by` holds that is in the way. Without it, `by` is joined, or is a writer that came first.
    pub hold: Option<Hold>,
}

/// The state of the locks at some point of a trace.
pub struct Locks<'a> {
    trace: &'a Trace,
    pub holds: Vec<Hold>,
    /// For each task, the entry at which its wait began.
    waits: Vec<Option<usize>>,
    /// How many entries have been taken in.
    position: usize,
}

impl<'a> Locks<'a> {
    /// The state just before the entry at `index`.
    pub fn before(trace: &'a Trace, index: usize) -> Self {
        let mut locks =
            Self { trace, holds: vec![], waits: vec![None; trace.tasks.len()], position: 0 };
        locks.advance_to(index);
        locks
    }

    pub fn advance_to(&mut self, index: usize) {
        (self.position..index).for_each(|index| self.take_in(index));
        self.position = self.position.max(index);
    }

    /// The entry at which the task's wait began, if it is waiting.
    pub fn wait_of(&self, task: usize) -> Option<usize> {
        self.waits[task]
    }

    fn take_in(&mut self, index: usize) {
        let Entry { task, action, .. } = self.trace.entries[index];
        let waited = self.waits[task].take();
        match action {
            Action::Park(_) => self.waits[task] = Some(index),
            Action::Acquire(lock, mode) => {
                self.holds.push(Hold {
                    task,
                    lock,
                    mode,
                    taken: index,
                    asked: waited.unwrap_or(index),
                });
            }
            Action::Release(lock, mode) => {
                let is_it = |hold: &Hold| (hold.task, hold.lock, hold.mode) == (task, lock, mode);
                if let Some(position) = self.holds.iter().rposition(is_it) {
                    self.holds.remove(position);
                }
            }
            _ => {}
        }
    }

    /// The task's locks, outermost first.
    pub fn held_by(&self, task: usize) -> Vec<Hold> {
        self.holds.iter().copied().filter(|hold| hold.task == task).collect()
    }

    /// Whoever keeps the task waiting.
    pub fn blockers(&self, task: usize) -> Vec<Blocked> {
        let Some(wait) = self.waits[task] else { return vec![] };
        match self.trace.entries[wait].action {
            Action::Park(Wait::Join(by)) => vec![Blocked { wait, by, hold: None }],
            Action::Park(Wait::Lock { lock, mode, .. }) => {
                let in_the_way = |hold: &&Hold| hold.lock == lock && mode.excludes(hold.mode);
                let holders = self.holds.iter().filter(in_the_way);
                let holders =
                    holders.map(|&hold| Blocked { wait, by: hold.task, hold: Some(hold) });
                let mut blockers: Vec<_> = holders.collect();
                if blockers.is_empty() && mode == LockMode::ReadOnly {
                    blockers.extend(self.writers_before(wait, lock).map(|by| Blocked {
                        wait,
                        by,
                        hold: None,
                    }));
                }
                blockers
            }
            _ => vec![],
        }
    }

    fn writers_before(&self, wait: usize, wanted: usize) -> impl Iterator<Item = usize> {
        let earlier = self.waits.iter().flatten().filter(move |&&other| other < wait);
        earlier.filter_map(move |&other| match self.trace.entries[other] {
            Entry {
                task,
                action: Action::Park(Wait::Lock { lock, mode: LockMode::Exclusive, .. }),
                ..
            } if lock == wanted => Some(task),
            _ => None,
        })
    }

    /// Extends `path` with links that lead from `task` back to `start`, and returns whether any do.
    fn find_cycle(
        &self,
        start: usize,
        task: usize,
        seen: &mut Vec<usize>,
        path: &mut Vec<Blocked>,
    ) -> bool {
        seen.push(task);
        for link in self.blockers(task) {
            path.push(link);
            if link.by == start
                || (!seen.contains(&link.by) && self.find_cycle(start, link.by, seen, path))
            {
                return true;
            }
            path.pop();
        }
        false
    }
}

/// The first cycle of waits, starting with the one that closed it. An upgrade is a cycle of one.
pub fn deadlock(trace: &Trace) -> Option<Vec<Blocked>> {
    let mut locks = Locks::before(trace, 0);
    for (index, entry) in trace.entries.iter().enumerate() {
        let Action::Park(Wait::Lock { .. } | Wait::Join(_)) = entry.action else { continue };
        locks.advance_to(index + 1);
        if let Some(&upgrade) = locks.blockers(entry.task).iter().find(|link| link.by == entry.task)
        {
            return Some(vec![upgrade]);
        }
        let mut cycle = vec![];
        if locks.find_cycle(entry.task, entry.task, &mut vec![], &mut cycle) {
            return Some(cycle);
        }
    }
    None
}
