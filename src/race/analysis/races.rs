//! The *races* of a run: two actions that depend on each other, with nothing between them that
//! depends on the first and that the second depends on. Only these can simply change places.
//!
//! Locks are handed over in the order they were asked for. So asking is what races, and the wait for a
//! release only orders. That does not hold for a lock that some block would skip, where all that is
//! done to it races.

use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::History;
use super::cells::Touch;
use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Entry, Wait};

/// Both by the index of their entries.
pub struct Race<'a> {
    pub early: usize,
    pub late: usize,
    /// For each task, how much of the trace `late` depends on without `early`: an index past an entry.
    pub past: &'a [u32],
}

/// An entry, with all that it depends on. A task's clock is shared for as long as it learns nothing.
#[derive(Clone)]
struct Stamp {
    task: usize,
    index: usize,
    past: Rc<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Cell(usize),
    /// Whether this task has ended.
    Life(usize),
}

/// The last touches of one subject, which are independent of each other, and those before them.
#[derive(Default)]
struct Touches {
    kind: Option<Touch>,
    latest: Vec<Stamp>,
    earlier: Vec<Stamp>,
}

/// The last exclusive release of a lock, and the readonly ones since.
#[derive(Default)]
struct Releases {
    writer: Option<Stamp>,
    readers: Vec<Stamp>,
}

struct Scan<'a, F> {
    history: &'a History,
    clocks: Vec<Rc<Vec<u32>>>,
    touches: HashMap<Subject, Touches>,
    releases: HashMap<usize, Releases>,
    ends: Vec<Option<Stamp>>,
    /// For each task, the locks that it holds, and whether it is in a lock's queue.
    held: Vec<SmallVec<[(usize, LockMode); 2]>>,
    is_queued: Vec<bool>,
    found: F,
}

pub fn each_race(history: &History, found: impl FnMut(Race)) {
    let tasks = history.trace.tasks.len();
    let mut scan = Scan {
        history,
        clocks: std::iter::repeat_n(Rc::new(vec![0; tasks]), tasks).collect(),
        touches: HashMap::default(),
        releases: HashMap::default(),
        ends: vec![None; tasks],
        held: vec![SmallVec::new(); tasks],
        is_queued: vec![false; tasks],
        found,
    };
    history.meetings().for_each(|(index, entry)| scan.take_in(index, entry));
}

fn keep_latest(stamps: &mut Vec<Stamp>, stamp: Stamp) {
    stamps.retain(|other| other.task != stamp.task);
    stamps.push(stamp);
}

impl<F: FnMut(Race)> Scan<'_, F> {
    fn take_in(&mut self, index: usize, &Entry { task, action, .. }: &Entry) {
        let is_skippable = |lock| self.history.trace.skippable.contains(&lock);
        match action {
            Action::Access(..) => {
                let touches = self.history.touches(index);
                self.touch(
                    index,
                    touches.iter().map(|&(cell, touch)| (Subject::Cell(cell), touch)),
                );
            }
            Action::Acquire(lock, _)
            | Action::Release(lock, _)
            | Action::Park(Wait::Lock { lock, .. })
            | Action::GiveUp(lock)
                if is_skippable(lock) =>
            {
                self.touch_lock(index, lock, Touch::Write);
            }
            Action::Park(Wait::Lock { lock, mode, .. }) => {
                self.is_queued[task] = true;
                self.touch_lock(index, lock, Touch::of_attempt(mode));
            }
            Action::GiveUp(lock) => {
                self.is_queued[task] = false;
                self.touch_lock(index, lock, Touch::Write);
            }
            Action::Acquire(lock, mode) => self.acquire(index, task, lock, mode),
            Action::Release(lock, mode) => self.release(index, task, lock, mode),
            Action::Spawn(child) => self.learn(child, &self.stamp(index)),
            Action::Probe(other) => self.touch(index, [(Subject::Life(other), Touch::Read)]),
            Action::End => {
                self.touch(index, [(Subject::Life(task), Touch::Write)]);
                self.ends[task] = Some(self.stamp(index));
            }
            Action::Join(other) => {
                self.ends[other].clone().iter().for_each(|end| self.learn(task, end))
            }
            Action::Park(_) | Action::Expire(_) | Action::Cancel(_) => {}
        }
    }

    fn acquire(&mut self, index: usize, task: usize, lock: usize, mode: LockMode) {
        let reenters = self.held[task].iter().any(|&(held, _)| held == lock);
        self.held[task].push((lock, mode));
        if !std::mem::take(&mut self.is_queued[task]) && !reenters {
            self.touch_lock(index, lock, Touch::of_attempt(mode));
        }
        let releases = self.releases.remove(&lock).unwrap_or_default();
        let readers = releases.readers.iter().filter(|_| mode == LockMode::Exclusive);
        releases.writer.iter().chain(readers).for_each(|release| self.learn(task, release));
        self.releases.insert(lock, releases);
    }

    fn release(&mut self, index: usize, task: usize, lock: usize, mode: LockMode) {
        if let Some(position) = self.held[task].iter().rposition(|&held| held == (lock, mode)) {
            self.held[task].remove(position);
        }
        let stamp = self.stamp(index);
        let releases = self.releases.entry(lock).or_default();
        match mode {
            LockMode::Exclusive => *releases = Releases { writer: Some(stamp), readers: vec![] },
            LockMode::ReadOnly => keep_latest(&mut releases.readers, stamp),
        }
    }

    fn stamp(&self, index: usize) -> Stamp {
        let task = self.history.trace.entries[index].task;
        Stamp { task, index, past: self.clocks[task].clone() }
    }

    fn knows(&self, task: usize, stamp: &Stamp) -> bool {
        stamp.task == task || self.clocks[task][stamp.task] as usize > stamp.index
    }

    fn learn(&mut self, task: usize, stamp: &Stamp) {
        if !self.knows(task, stamp) {
            let clock = Rc::make_mut(&mut self.clocks[task]);
            clock
                .iter_mut()
                .zip(&*stamp.past)
                .for_each(|(mine, &theirs)| *mine = theirs.max(*mine));
            clock[stamp.task] = stamp.index as u32 + 1;
        }
    }

    fn touch_lock(&mut self, index: usize, lock: usize, touch: Touch) {
        self.touch(index, self.history.lock_cell(lock).map(|cell| (Subject::Cell(cell), touch)));
    }

    fn touch(&mut self, late: usize, touches: impl IntoIterator<Item = (Subject, Touch)> + Clone) {
        let task = self.history.trace.entries[late].task;
        let mut rivals = vec![];
        for (subject, touch) in touches.clone() {
            let known = self.touches.entry(subject).or_default();
            if known.kind.replace(touch).is_none_or(|kind| kind.depends_on(touch)) {
                known.earlier = std::mem::take(&mut known.latest);
            }
            let clock = &self.clocks[task];
            let is_news = |it: &&Stamp| it.task != task && clock[it.task] as usize <= it.index;
            rivals.extend(known.earlier.iter().filter(is_news).cloned());
        }
        // The latest first, since it may depend on the others.
        rivals.sort_unstable_by_key(|rival| std::cmp::Reverse(rival.index));
        for rival in &rivals {
            if !self.knows(task, rival) {
                (self.found)(Race { early: rival.index, late, past: &self.clocks[task] });
                self.learn(task, rival);
            }
        }
        for (subject, _) in touches {
            let stamp = self.stamp(late);
            keep_latest(&mut self.touches.entry(subject).or_default().latest, stamp);
        }
    }
}
