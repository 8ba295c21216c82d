//! What can be read from the trace of one run.

mod cells;
mod claims;
mod clocks;
mod conflicts;
mod interruptions;
mod locks;
mod pairs;
mod races;
mod stale;
mod uses;

pub use cells::Touch;
pub use claims::{Claim, claims};
pub use clocks::Clocks;
pub use conflicts::{Conflict, conflicts};
pub use interruptions::{Interruption, interruptions};
pub use locks::{Blocked, Hold, Locks, deadlock};
pub use pairs::each_pair;
pub use races::{Race, each_race};
pub use uses::{Use, Uses};

use self::cells::Cells;
use crate::concurrency::simulation::{Action, Entry, Place, ROOT, Trace};
use crate::concurrency::{AccessKind, Event};

/// A trace, with what is known of the requests in it.
pub struct History {
    pub trace: Trace,
    /// For each task, the raced request that it belongs to.
    pub requests: Vec<Option<usize>>,
    /// Whether a raced request or thread ended in an error.
    pub has_crash: bool,
    /// How many servers the requests were dealt out to.
    pub servers: usize,
    /// The containers whose keys are tables or cached queries, and not variables.
    pub databases: Vec<u32>,
    cells: Cells,
    meetings: Vec<usize>,
}

impl History {
    pub fn new(trace: Trace, requests: Vec<Option<usize>>) -> Self {
        let cells = Cells::of(&trace, &requests);
        let meetings = vec![];
        let mut history = Self {
            trace,
            requests,
            has_crash: false,
            servers: 1,
            databases: vec![],
            cells,
            meetings,
        };
        let meetings = history.raced().filter(|&(index, _)| history.is_meeting(index));
        history.meetings = meetings.map(|(index, _)| index).collect();
        history
    }

    /// The entries of the raced requests and their threads, each with its index in the trace.
    pub fn raced(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry)> + Clone {
        let entries = self.trace.entries.iter().enumerate();
        entries.filter(|(_, entry)| self.requests[entry.task].is_some())
    }

    /// Those that can bear on another task. Reading what nobody writes is not among them, so
    /// however much of that there is, no analysis spends time on it.
    pub fn meetings(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry)> + Clone {
        self.meetings.iter().map(|&index| (index, &self.trace.entries[index]))
    }

    /// The raced request that made an entry.
    pub fn request_of(&self, index: usize) -> Option<usize> {
        self.requests[self.trace.entries[index].task]
    }

    /// The place that an entry accessed, if it is an access.
    pub fn place_of(&self, index: usize) -> Option<Place> {
        self.trace.entries[index].access().map(|(place, _)| self.trace.place_at(place))
    }

    pub fn is_in_database(&self, index: usize) -> bool {
        self.place_of(index).is_some_and(|place| self.databases.contains(&place.container))
    }

    /// Whether an entry is a second record of the access before it. Adding a key, for one, changes both
    /// that key and the set of keys.
    pub fn is_side_effect(&self, index: usize) -> bool {
        let [.., main, side] = &self.trace.entries[..=index] else { return false };
        main.step == side.step && main.access().is_some() && side.access().is_some()
    }

    /// Whether an entry is an access that the CFML asked for, and not the engine's bookkeeping.
    pub fn is_users_access(&self, index: usize) -> bool {
        let entry = &self.trace.entries[index];
        entry.access().is_some() && entry.span.is_in_source() && !self.is_final_status(index)
    }

    /// Whether an entry is the engine noting that a thread has ended. Asking for a thread's status is
    /// how to wait without a conflict, so this write is never one.
    fn is_final_status(&self, index: usize) -> bool {
        let [write, next, ..] = &self.trace.entries[index..] else { return false };
        let Some((place, AccessKind::Write)) = write.access() else { return false };
        (next.action, next.task) == (Action::End, write.task)
            && self.trace.tasks[write.task].parent != ROOT
            && self.trace.places[place] == "STATUS"
    }

    pub fn has_threads(&self) -> bool {
        self.meetings().any(|(_, entry)| matches!(entry.action, Action::Spawn(_)))
    }

    /// Whether this run could happen on Lucee, but not on Adobe's engine.
    pub fn overlaps_session_start(&self) -> bool {
        self.trace.notes.iter().any(|(_, event)| matches!(event, Event::SessionStartOverlapped))
    }
}
