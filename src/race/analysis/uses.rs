//! What the CFML did to each contended cell, in order, and under which locks.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::History;
use super::cells::Touch;
use crate::concurrency::simulation::{Action, Entry, PlacePart};
use crate::concurrency::{LockMode, Seen};
use crate::diagnostic::Span;

#[derive(Clone, Copy)]
pub struct Use {
    /// Of its entry.
    pub index: usize,
    pub task: usize,
    pub request: usize,
    pub span: Span,
    pub touch: Touch,
    pub seen: Seen,
    /// The entry at which its task took the outermost lock that it held.
    pub section: Option<usize>,
    /// Whether one of those locks was exclusive.
    pub is_exclusive: bool,
}

impl Use {
    pub fn is_read(&self) -> bool {
        self.touch == Touch::Read
    }

    /// Whether one task did both without letting go of its locks.
    pub fn is_with(&self, other: &Self) -> bool {
        self.section.is_some() && self.section == other.section
    }
}

pub struct Uses<'a> {
    pub history: &'a History,
    by_cell: IndexMap<usize, Vec<Use>, foldhash::fast::FixedState>,
}

impl<'a> Uses<'a> {
    pub fn of(history: &'a History) -> Self {
        let mut by_cell = IndexMap::<_, Vec<_>, _>::default();
        let mut held = vec![SmallVec::<[_; 2]>::new(); history.trace.tasks.len()];
        // A lock counts even if no other task came to it in this run.
        let counts = |&(index, entry): &(usize, &Entry)| {
            entry.span.is_in_source() && (entry.access().is_none() || history.is_meeting(index))
        };
        for (index, entry) in history.raced().filter(counts) {
            let (task, span, seen, held) =
                (entry.task, entry.span, entry.seen, &mut held[entry.task]);
            match entry.action {
                Action::Acquire(lock, mode) => held.push((index, lock, mode)),
                Action::Release(lock, mode) => {
                    if let Some(at) = held.iter().rposition(|&(_, l, m)| (l, m) == (lock, mode)) {
                        held.remove(at);
                    }
                }
                _ if history.is_users_access(index) => {
                    let section = held.first().map(|&(taken, ..)| taken);
                    let is_exclusive = held.iter().any(|&(.., mode)| mode == LockMode::Exclusive);
                    let request = history.requests[task].unwrap_or_default();
                    for (cell, touch) in history.touches(index) {
                        let it =
                            Use { index, task, request, span, touch, seen, section, is_exclusive };
                        by_cell.entry(cell).or_default().push(it);
                    }
                }
                _ => {}
            }
        }
        Self { history, by_cell }
    }

    /// The uses of each cell.
    pub fn cells(&self) -> impl Iterator<Item = &[Use]> + Clone {
        self.by_cell.values().map(Vec::as_slice)
    }

    /// Those of each key and element. That leaves out tables, sizes and whole containers.
    pub fn variables(&self) -> impl Iterator<Item = &[Use]> {
        let is_variable = |&cell: &usize| {
            self.history.trace.places.get_index(cell).is_some_and(|(place, _)| {
                place.part != PlacePart::Shape && !self.history.databases.contains(&place.container)
            })
        };
        self.by_cell.iter().filter(move |(cell, _)| is_variable(cell)).map(|(_, uses)| &uses[..])
    }

    /// The uses of the place that an entry accessed.
    pub fn beside(&self, index: usize) -> &[Use] {
        let place = self.history.trace.entries[index].access().map(|(place, _)| place);
        place.map_or(&[], |place| self.of_cell(place))
    }

    pub fn of_cell(&self, cell: usize) -> &[Use] {
        self.by_cell.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn at(&self, index: usize) -> Option<&Use> {
        let uses = self.beside(index);
        uses.binary_search_by_key(&index, |it| it.index).ok().map(|position| &uses[position])
    }
}

impl Uses<'_> {
    pub fn is_tangled(&self) -> bool {
        Self::are_tangled(self.cells().map(<[_]>::iter))
    }

    /// Whether no order of whole requests has all these uses in the order that they had. Each item is
    /// the uses of one cell.
    pub fn are_tangled<'u>(cells: impl Iterator<Item = impl Iterator<Item = &'u Use>>) -> bool {
        const KINDS: [Touch; 4] = [Touch::Read, Touch::Write, Touch::Append, Touch::Insert];
        // For each request, a bit for each that must come before it.
        let mut before = [0_u32; crate::limits::RACE_REQUESTS];
        for uses in cells {
            let mut touched_by = [0_u32; KINDS.len()];
            for it in uses {
                let earlier =
                    KINDS.iter().zip(touched_by).filter(|(kind, _)| it.touch.depends_on(**kind));
                before[it.request] |= earlier.fold(0, |all, (_, by)| all | by) & !(1 << it.request);
                touched_by[it.touch as usize] |= 1 << it.request;
            }
        }
        let mut placed = 0;
        while let Some(next) =
            (0..before.len()).find(|&it| placed & (1 << it) == 0 && before[it] & !placed == 0)
        {
            placed |= 1 << next;
        }
        placed.count_ones() < before.len() as u32
    }
}
