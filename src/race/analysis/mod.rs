//! What can be read from the trace of one run.

mod cells;
mod clocks;
mod conflicts;
mod locks;
mod stale;
mod unguarded;
mod unordered;

pub use cells::{Cells, Touch};
pub use conflicts::{Conflict, Signature, conflicts};
pub use locks::{Blocked, Hold, Locks, deadlock};
pub use unguarded::unguarded_sites;
pub use unordered::{Site, racy_sites};

use crate::concurrency::AccessKind;
use crate::concurrency::simulation::{Action, Entry, Trace};

pub struct History {
    pub trace: Trace,
    /// For each task, the raced request that it belongs to.
    pub requests: Vec<Option<usize>>,
    /// Whether a raced request ended in an error.
    pub has_crash: bool,
}

impl History {
    /// The entries of the raced requests and their threads, each with its index in the trace.
    pub fn raced(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry)> + Clone {
        self.trace
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| self.requests[entry.task].is_some())
    }

    /// Whether an entry tells of a further part that the access before it changed.
    pub fn is_side_effect(&self, index: usize) -> bool {
        let is_access = |entry: &Entry| matches!(entry.action, Action::Access(..));
        matches!(&self.trace.entries[..=index], [.., main, side] if main.step == side.step && is_access(main) && is_access(side))
    }

    /// Whether an entry is the engine noting that a thread has ended. Asking for a thread's status is
    /// how to wait without a conflict, so this write is never one.
    pub fn is_final_status(&self, index: usize) -> bool {
        let sets_status = |place: usize| self.trace.places[place] == "STATUS";
        matches!(&self.trace.entries[index..], [write, Entry { action: Action::End, task, .. }, ..]
            if write.task == *task
                && self.trace.tasks[*task].parent != 0
                && matches!(write.action, Action::Access(place, AccessKind::Write) if sets_status(place)))
    }

    pub fn has_threads(&self) -> bool {
        self.raced().any(|(_, entry)| matches!(entry.action, Action::Spawn(_)))
    }

    /// Whether each of two requests did something before the other had finished.
    pub fn overlap(&self, a: usize, b: usize) -> bool {
        let extent = |request| {
            let mut own =
                self.raced().filter(|(_, entry)| self.requests[entry.task] == Some(request));
            Some(own.clone().next()?.0..=own.next_back()?.0)
        };
        let (Some(a), Some(b)) = (extent(a), extent(b)) else { return false };
        a.start() < b.end() && b.start() < a.end()
    }
}
