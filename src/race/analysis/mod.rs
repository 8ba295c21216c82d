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
use crate::concurrency::simulation::{Action, Entry, Place, ROOT, Trace};

/// A trace, with what is known of the requests in it.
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

    /// The raced request that made an entry.
    pub fn request_of(&self, index: usize) -> Option<usize> {
        self.requests[self.trace.entries[index].task]
    }

    /// The place that an entry accessed, if it is an access.
    pub fn place_of(&self, index: usize) -> Option<Place> {
        self.trace.entries[index].access().map(|(place, _)| self.trace.place_at(place))
    }

    /// Whether an entry is a second record of the access before it. Adding a key, for one, changes both
    /// that key and the set of keys.
    pub fn is_side_effect(&self, index: usize) -> bool {
        let [.., main, side] = &self.trace.entries[..=index] else { return false };
        main.step == side.step && main.access().is_some() && side.access().is_some()
    }

    /// Whether an entry is the engine noting that a thread has ended. Asking for a thread's status is
    /// how to wait without a conflict, so this write is never one.
    pub fn is_final_status(&self, index: usize) -> bool {
        let [write, next, ..] = &self.trace.entries[index..] else { return false };
        let Some((place, AccessKind::Write)) = write.access() else { return false };
        (next.action, next.task) == (Action::End, write.task)
            && self.trace.tasks[write.task].parent != ROOT
            && self.trace.places[place] == "STATUS"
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
