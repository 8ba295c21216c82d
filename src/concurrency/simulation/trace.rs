//! The record of what happened in a simulation.

use compact_str::CompactString;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::concurrency::clock::Ticks;
use crate::concurrency::{
    Access, AccessKind, Event, LockId, LockMode, LockRequest, LockScope, Part, Seen, TaskId,
};
use crate::diagnostic::Span;
use crate::text::Name;

/// Tasks, places, locks and calls are named by their index in the lists here.
#[derive(Default)]
pub struct Trace {
    pub entries: Vec<Entry>,
    pub tasks: Vec<TaskInfo>,
    /// Each place, with its key as it was first spelled.
    pub places: IndexMap<Place, CompactString, FixedState>,
    /// Each lock, with its name as it was first spelled.
    pub locks: IndexMap<Lock, CompactString, FixedState>,
    /// The locks that some block was willing to do without.
    pub skippable: HashSet<usize>,
    pub calls: Vec<Call>,
    /// Each note, with the index of the entry that follows it.
    pub notes: Vec<(usize, Event)>,
    /// The values read and written, in words, by the index of their entry.
    pub values: IndexMap<usize, String, FixedState>,
    /// All the sleeps, added up.
    pub(super) slept: Ticks,
    /// That of the least patient lock or join, whether or not it had to wait.
    pub(super) shortest_timeout: Option<Ticks>,
}

pub struct TaskInfo {
    pub id: TaskId,
    pub name: CompactString,
    /// The root task is its own parent.
    pub parent: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The number of the choice after which this happened.
    pub step: usize,
    /// The virtual time. For a wait that ran out it is when that was due, even if it was cut short.
    pub ticks: Ticks,
    pub task: usize,
    pub span: Span,
    /// The innermost call.
    pub call: Option<u32>,
    pub action: Action,
    pub seen: Seen,
}

impl Entry {
    /// The index of the place and what was done to it, if this is an access.
    #[inline]
    pub fn access(&self) -> Option<(usize, AccessKind)> {
        match self.action {
            Action::Access(place, kind) => Some((place, kind)),
            _ => None,
        }
    }
}

/// Each number is the index of a place, a lock or a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Access(usize, AccessKind),
    Acquire(usize, LockMode),
    Release(usize, LockMode),
    /// The task began to wait.
    Park(Wait),
    /// Its wait ran out.
    Expire(Wait),
    /// It left a lock's queue without the lock.
    GiveUp(usize),
    Spawn(usize),
    /// It saw that a task had ended.
    Join(usize),
    /// It asked whether a task had ended. If it had, a `Join` follows.
    Probe(usize),
    Cancel(usize),
    End,
}

/// What a parked task waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    Sleep,
    Join(usize),
    Lock { lock: usize, mode: LockMode, skippable: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub container: u32,
    pub part: PlacePart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlacePart {
    /// By [`fingerprint`].
    Key(u64),
    Element(usize),
    Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    /// Tells servers apart.
    table: usize,
    pub kind: LockKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LockKind {
    /// By [`fingerprint`].
    Named(u64),
    Scope(LockScope, u64),
    Site(Span),
}

pub struct Call {
    pub name: Name,
    pub site: Span,
    pub caller: Option<u32>,
}

impl Trace {
    /// Whether any task's date has moved on.
    pub fn has_waited(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.action, Action::Expire(_)))
    }

    /// Whether the sleeps, in some order, could outlast a wait.
    pub fn could_time_out(&self) -> bool {
        self.shortest_timeout.is_some_and(|timeout| self.slept >= timeout)
    }

    #[inline]
    pub fn place_at(&self, index: usize) -> Place {
        *self.places.get_index(index).expect("entries name known places").0
    }

    pub(super) fn place(&mut self, access: Access) -> usize {
        let (part, key) = match access.part {
            Part::Key(key) => (PlacePart::Key(fingerprint(key)), key.as_str()),
            Part::Element(index) => (PlacePart::Element(index), ""),
            Part::Shape => (PlacePart::Shape, ""),
        };
        intern(&mut self.places, Place { container: access.container, part }, key)
    }

    pub(super) fn lock(&mut self, table: usize, request: &LockRequest) -> usize {
        let (kind, name) = match request.id {
            LockId::Named(name) => (LockKind::Named(fingerprint(name)), name.as_str()),
            LockId::Scope(scope, which) => (LockKind::Scope(scope, which), ""),
            LockId::Site(span) => (LockKind::Site(span), ""),
        };
        let lock = intern(&mut self.locks, Lock { table, kind }, name);
        if request.skippable {
            self.skippable.insert(lock);
        }
        lock
    }
}

/// The index of a key, which is added if it is new.
fn intern<K: std::hash::Hash + Eq>(
    known: &mut IndexMap<K, CompactString, FixedState>,
    key: K,
    spelled: &str,
) -> usize {
    let entry = known.entry(key);
    let index = entry.index();
    entry.or_insert_with(|| spelled.into());
    index
}

/// A hash that ignores letter case and, unlike a key's own, is wide and the same in every process.
fn fingerprint(name: &str) -> u64 {
    let step = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3);
    if name.is_ascii() {
        name.bytes().map(|byte| char::from(byte.to_ascii_uppercase())).fold(!0, step)
    } else {
        name.chars().flat_map(char::to_uppercase).fold(!0, step)
    }
}
