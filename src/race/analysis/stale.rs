//! Stale writes: a task reads a place, another writes it, and then the first writes it.
//!
//! Locks do not prevent these, so they are looked for whether or not the accesses are ordered. Two
//! patterns of that form are correct, and are left out:
//!
//! - a task *settles* its read by writing under the same lock, and later reads afresh, as it does
//!   when it borrows from a pool and gives back;
//! - a task reads back what it put in a scratch variable.
//!
//! Reading twice and seeing a change is normally no conflict. It is one in a run where a request
//! crashed, since the request may have relied on a key that it had tested for or listed earlier.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::History;
use super::cells::Touch;
use super::conflicts::Conflict;
use crate::concurrency::simulation::Action;

/// What one task knows of one cell.
#[derive(Clone, Default)]
struct Knowledge {
    task: usize,
    /// Whether it wrote the cell before it ever read it.
    scratch: bool,
    /// The section of its last write.
    written_in: Option<usize>,
    /// The entry and the section of its last read.
    read: Option<(usize, usize)>,
    outdated: Option<Outdated>,
}

/// A read that another task's write has made stale.
#[derive(Clone, Copy)]
struct Outdated {
    read: usize,
    foreign_write: usize,
    /// The last of them, if others wrote again before the task came back.
    last_foreign_write: Option<usize>,
    /// The task wrote the cell in the same section as it read it.
    settled: bool,
    /// The task has read the cell again since.
    refreshed: bool,
}

/// A stretch of one task's run in which it holds some lock throughout, or none at all.
#[derive(Clone, Copy, Default)]
struct Section {
    number: usize,
    locks_held: isize,
}

/// The state of one pass over a trace.
struct Scan<'a, F> {
    history: &'a History,
    /// For each cell, what each task that has touched it knows.
    known: HashMap<usize, SmallVec<[Knowledge; 2]>>,
    /// For each cell, the entry that last wrote it.
    last_writes: HashMap<usize, usize>,
    /// For each task, the section that it is in.
    sections: Vec<Section>,
    found: F,
}

pub fn each_stale_write(history: &History, found: impl FnMut(Conflict)) {
    let mut scan = Scan {
        history,
        known: HashMap::default(),
        last_writes: HashMap::default(),
        sections: vec![Section::default(); history.trace.tasks.len()],
        found,
    };
    for (index, entry) in history.meetings() {
        scan.sections[entry.task].advance(entry.action);
        for (cell, touch) in history.touches(index) {
            let own = scan.catch_up(entry.task, cell, touch);
            match touch {
                Touch::Read => scan.read(index, cell, own),
                _ => scan.write(index, cell, own, touch),
            }
        }
    }
}

impl<F: FnMut(Conflict)> Scan<'_, F> {
    /// The position of the task's knowledge among those of the cell. If another task has rearranged the
    /// whole container since the last read, that read is outdated first.
    fn catch_up(&mut self, task: usize, cell: usize, touch: Touch) -> usize {
        let all = self.known.entry(cell).or_default();
        let own = all.iter().position(|knowledge| knowledge.task == task).unwrap_or_else(|| {
            all.push(Knowledge { task, scratch: touch == Touch::Write, ..Knowledge::default() });
            all.len() - 1
        });
        if let Some(&rearranged) =
            self.history.whole_of(cell).and_then(|whole| self.last_writes.get(&whole))
            && self.history.trace.entries[rearranged].task != task
            && all[own].read.is_some_and(|(read, _)| read < rearranged)
        {
            all[own].outdate(rearranged);
        }
        own
    }

    fn read(&mut self, index: usize, cell: usize, own: usize) {
        let knowledge = &mut self.known.entry(cell).or_default()[own];
        let (task, tested) = (knowledge.task, knowledge.outdated.filter(|it| !it.refreshed));
        knowledge.note_read(index, self.sections[task].number);
        if !self.history.has_crash || !self.last_writes.contains_key(&cell) {
            return;
        }
        let listed = || {
            let keys = self.known.get(&self.history.shape_of(cell)?)?;
            keys.iter().find(|knowledge| knowledge.task == task)?.outdated
        };
        if let Some(stale) = tested.or_else(listed).filter(|outdated| !outdated.settled) {
            let (first, second) = (stale.read, stale.foreign_write);
            (self.found)(Conflict { first, second, stale_use: Some(index) });
        }
    }

    fn write(&mut self, index: usize, cell: usize, own: usize, touch: Touch) {
        let knowledge = &mut self.known.entry(cell).or_default()[own];
        let task = knowledge.task;
        knowledge.written_in = Some(self.sections[task].number);
        if let Some(stale) = knowledge.outdated.take()
            && !self.is_excused(stale, index, touch)
        {
            // A test may pass after the first of many writes, and fail only after the last.
            for second in [stale.foreign_write].into_iter().chain(stale.last_foreign_write) {
                (self.found)(Conflict { first: stale.read, second, stale_use: Some(index) });
            }
        }
        self.last_writes.insert(cell, index);
        let others =
            self.known.entry(cell).or_default().iter_mut().filter(|other| other.task != task);
        others.for_each(|other| other.outdate(index));
    }

    /// Whether the write at `index` does not rest on the stale read after all.
    fn is_excused(&self, stale: Outdated, index: usize, touch: Touch) -> bool {
        // An append looks at the length by itself.
        let refreshed = stale.refreshed || (stale.settled && touch != Touch::Write);
        // An append lands on whichever element is next, whatever was once read there.
        let is_incidental = touch == Touch::Append && self.history.is_side_effect(index);
        is_incidental || (refreshed && stale.settled)
    }
}

impl Section {
    fn advance(&mut self, action: Action) {
        let was_locked = self.locks_held != 0;
        match action {
            Action::Acquire(..) => self.locks_held += 1,
            Action::Release(..) => self.locks_held -= 1,
            _ => return,
        }
        self.number += usize::from(!was_locked || self.locks_held == 0);
    }
}

impl Knowledge {
    fn note_read(&mut self, index: usize, section: usize) {
        if let Some(outdated) = &mut self.outdated {
            outdated.refreshed = true;
        }
        if !(self.scratch && self.written_in == Some(section)) {
            self.read = Some((index, section));
        }
    }

    fn outdate(&mut self, foreign_write: usize) {
        if let Some((read, section)) = self.read.take() {
            let settled = self.written_in == Some(section);
            self.outdated = Some(Outdated {
                read,
                foreign_write,
                last_foreign_write: None,
                settled,
                refreshed: false,
            });
        } else if let Some(outdated) = &mut self.outdated {
            outdated.last_foreign_write = Some(foreign_write);
        }
    }
}
