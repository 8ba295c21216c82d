//! Which accesses bear on each other.
//!
//! Each place is a *cell*. A container that is ever cleared, sorted or shifted has one more cell, for
//! the whole of it. Rearranging the container writes that cell, and any access to a key or an element
//! reads it. Two accesses are then independent unless they touch a common cell. Each lock is a cell too.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::History;
use crate::concurrency::simulation::{Action, Place, PlacePart, Trace, Wait};
use crate::concurrency::{AccessKind, LockMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Touch {
    Read,
    Write,
    /// An append or an atomic update. The order of two may show, but it is nobody's fault.
    Append,
    /// What adding or removing a key does to the set of keys. The order of two is left out of outcomes.
    Insert,
}

impl Touch {
    /// What an access does to its own place.
    pub fn of(kind: AccessKind, is_side_effect_on_shape: bool) -> Self {
        match kind {
            AccessKind::Read => Self::Read,
            AccessKind::Write => Self::Write,
            AccessKind::Commute if is_side_effect_on_shape => Self::Insert,
            AccessKind::Commute => Self::Append,
        }
    }

    /// What asking for a lock does to it.
    pub fn of_attempt(mode: LockMode) -> Self {
        if mode == LockMode::Exclusive { Self::Write } else { Self::Read }
    }

    /// Whether the order of the two can matter.
    pub fn depends_on(self, other: Self) -> bool {
        self != other || matches!(self, Self::Write | Self::Append)
    }

    /// Whether the program is to blame if it does.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.depends_on(other) && !(self.commutes() && other.commutes())
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::Append | Self::Insert)
    }
}

/// Places come first, then locks, then whole containers.
pub(super) struct Cells {
    /// The cell of each container that is ever rearranged.
    wholes: HashMap<u32, usize>,
    /// For each cell, whether one raced task changes it and another touches it.
    contended: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    first_task: Option<u32>,
    by_several: bool,
    is_changed: bool,
}

impl Cells {
    pub fn of(trace: &Trace, requests: &[Option<usize>]) -> Self {
        let raced = || trace.entries.iter().filter(|entry| requests[entry.task].is_some());
        let first_whole = trace.places.len() + trace.locks.len();
        let mut wholes = HashMap::default();
        for entry in raced() {
            if let Action::Access(place, AccessKind::Write) = entry.action
                && let Place { container, part: PlacePart::Shape } = trace.place_at(place)
            {
                let cell = first_whole + wholes.len();
                wholes.entry(container).or_insert(cell);
            }
        }
        let mut usages = vec![Usage::default(); first_whole + wholes.len()];
        for entry in raced() {
            let mut note = |cell: usize, changes: bool| {
                let (usage, task) = (&mut usages[cell], entry.task as u32);
                usage.by_several |= *usage.first_task.get_or_insert(task) != task;
                usage.is_changed |= changes;
            };
            match entry.action {
                Action::Access(place, kind) => {
                    note(place, kind != AccessKind::Read);
                    if let Some(&whole) = wholes.get(&trace.place_at(place).container) {
                        note(whole, true);
                    }
                }
                Action::Acquire(lock, mode) | Action::Park(Wait::Lock { lock, mode, .. }) => {
                    note(trace.places.len() + lock, mode == LockMode::Exclusive);
                }
                _ => {}
            }
        }
        Self { wholes, contended: usages.iter().map(|it| it.by_several && it.is_changed).collect() }
    }
}

impl History {
    /// The cell of the container that a cell is a key or an element of, if tasks contend for that.
    pub fn whole_of(&self, cell: usize) -> Option<usize> {
        if self.cells.wholes.is_empty() {
            return None;
        }
        let container = self.trace.places.get_index(cell)?.0.container;
        self.cells.wholes.get(&container).copied().filter(|&whole| self.cells.contended[whole])
    }

    /// The cell of the set of keys, or the length, that a cell belongs to.
    pub fn shape_of(&self, cell: usize) -> Option<usize> {
        let places = &self.trace.places;
        places.get_index_of(&Place { part: PlacePart::Shape, ..*places.get_index(cell)?.0 })
    }

    /// A lock's cell, if tasks contend for it.
    pub fn lock_cell(&self, lock: usize) -> Option<usize> {
        Some(self.trace.places.len() + lock).filter(|&cell| self.cells.contended[cell])
    }

    /// Whether an access, or a side effect of it, touches a contended cell.
    pub fn is_contended_step(&self, index: usize) -> bool {
        let effects =
            (index + 1..self.trace.entries.len()).take_while(|&next| self.is_side_effect(next));
        effects.chain([index]).any(|index| !self.touches(index).is_empty())
    }

    #[inline]
    pub(super) fn is_meeting(&self, index: usize) -> bool {
        match self.trace.entries[index].action {
            Action::Access(place, _) => {
                self.cells.contended[place] || self.whole_of(place).is_some()
            }
            Action::Acquire(lock, _) | Action::Release(lock, _) | Action::GiveUp(lock) => {
                self.lock_cell(lock).is_some()
            }
            _ => true,
        }
    }

    /// The contended cells that an access touches.
    #[inline]
    pub fn touches(&self, index: usize) -> SmallVec<[(usize, Touch); 2]> {
        let mut touches = SmallVec::new();
        let Action::Access(place, kind) = self.trace.entries[index].action else { return touches };
        let whole = self.whole_of(place);
        if !self.cells.contended[place] && whole.is_none() {
            return touches;
        }
        let is_shape = self.trace.place_at(place).part == PlacePart::Shape;
        let touch = Touch::of(kind, is_shape && self.is_side_effect(index));
        touches.push((place, touch));
        match whole {
            Some(whole) if !is_shape => touches.push((whole, Touch::Read)),
            Some(whole) if touch == Touch::Write => touches.push((whole, Touch::Write)),
            _ => {}
        }
        touches
    }
}
