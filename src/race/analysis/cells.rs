//! Which accesses bear on each other.
//!
//! Each place is a *cell*. A container that is ever cleared, sorted or shifted has one more cell, for
//! the whole of it. Rearranging the container writes that cell, and any access to a key or an element
//! reads it. Two accesses are then independent unless they touch a common cell.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::History;
use crate::concurrency::AccessKind;
use crate::concurrency::simulation::{Action, Place, PlacePart};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Touch {
    Read,
    Write,
    /// An append or an atomic call. The order of two may show, but it is nobody's fault.
    Append,
    /// What adding or removing a key does to the set of keys. The order of two is left out of outcomes.
    Insert,
}

impl Touch {
    /// Whether the order of the two can matter.
    pub fn depends_on(self, other: Self) -> bool {
        self != other || matches!(self, Self::Write | Self::Append)
    }

    /// Whether the program is to blame if it does.
    pub fn conflicts_with(self, other: Self) -> bool {
        let commutes = |touch| matches!(touch, Self::Append | Self::Insert);
        self.depends_on(other) && !(commutes(self) && commutes(other))
    }
}

pub struct Cells<'a> {
    history: &'a History,
    /// For each place, its container's cell.
    whole: Vec<Option<usize>>,
    /// For each cell, whether it is of interest.
    contended: Vec<bool>,
}

impl<'a> Cells<'a> {
    /// Every cell, whoever touches it.
    pub fn all(history: &'a History) -> Self {
        let trace = &history.trace;
        let mut rearranged = HashMap::default();
        for (_, entry) in history.raced() {
            if let Action::Access(place, AccessKind::Write) = entry.action
                && let place = trace.place_at(place)
                && place.part == PlacePart::Shape
            {
                let cell = trace.places.len() + rearranged.len();
                rearranged.entry(place.container).or_insert(cell);
            }
        }
        let whole = trace.places.keys().map(|place| rearranged.get(&place.container).copied());
        let count = trace.places.len() + rearranged.len();
        Self { history, whole: whole.collect(), contended: vec![true; count] }
    }

    /// The cells that one raced task changes and another touches.
    pub fn contended(history: &'a History) -> Self {
        let mut cells = Self::all(history);
        // For each cell: the first task to touch it, whether another did too, and whether any changed it.
        let mut usage = vec![(None, false, false); cells.count()];
        for (index, entry) in history.raced() {
            for (cell, touch) in cells.touches(index) {
                let (first, several, changed) = &mut usage[cell];
                *several |= *first.get_or_insert(entry.task) != entry.task;
                *changed |= touch != Touch::Read;
            }
        }
        cells.contended = usage.iter().map(|&(_, several, changed)| several && changed).collect();
        cells
    }

    pub fn count(&self) -> usize {
        self.contended.len()
    }

    /// The cell of the container that a cell is a key or an element of.
    pub fn whole_of(&self, cell: usize) -> Option<usize> {
        self.whole.get(cell).copied().flatten()
    }

    /// The cell of the set of keys, or the length, that a cell belongs to.
    pub fn shape_of(&self, cell: usize) -> Option<usize> {
        let places = &self.history.trace.places;
        places.get_index_of(&Place { part: PlacePart::Shape, ..*places.get_index(cell)?.0 })
    }

    /// Whether an access, or a side effect of it, touches a cell of interest.
    pub fn is_contended_step(&self, index: usize) -> bool {
        let effects = (index + 1..self.history.trace.entries.len())
            .take_while(|&next| self.history.is_side_effect(next));
        effects.chain([index]).any(|index| !self.touches(index).is_empty())
    }

    /// The cells of interest that an entry touches.
    #[inline]
    pub fn touches(&self, index: usize) -> SmallVec<[(usize, Touch); 2]> {
        let entries = &self.history.trace.entries;
        let mut touches = SmallVec::new();
        let Action::Access(place, kind) = entries[index].action else { return touches };
        let is_shape = || self.history.trace.place_at(place).part == PlacePart::Shape;
        let touch = match kind {
            AccessKind::Read => Touch::Read,
            AccessKind::Write => Touch::Write,
            AccessKind::Commute if is_shape() && self.history.is_side_effect(index) => {
                Touch::Insert
            }
            AccessKind::Commute => Touch::Append,
        };
        let whole = self.whole[place].filter(|&whole| self.contended[whole]);
        if self.contended[place] || whole.is_some() {
            touches.push((place, touch));
        }
        match whole {
            Some(whole) if !is_shape() => touches.push((whole, Touch::Read)),
            Some(whole) if touch == Touch::Write => touches.push((whole, Touch::Write)),
            _ => {}
        }
        touches
    }
}
