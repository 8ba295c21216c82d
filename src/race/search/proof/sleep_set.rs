//! The tasks whose next step has been tried already, and need not be again until something happens
//! that it depends on.

use smallvec::SmallVec;

use crate::concurrency::simulation::{Action, Entry, LockKind, Place, PlacePart, Trace, Wait};
use crate::concurrency::{LockMode, TaskId};
use crate::race::analysis::Touch;

/// What one step did, in terms that hold under every schedule.
#[derive(Clone, Default)]
pub struct Footprint(SmallVec<[Mark; 2]>);

#[derive(Clone, Copy)]
enum Mark {
    Access(Place, Touch),
    /// With the mode if it was asked for, and whether some block would skip it.
    Lock(LockKind, Option<LockMode>, bool),
    /// Whether it is the task's end, and not a look at that.
    Life(TaskId, bool),
}

impl Mark {
    fn of(trace: &Trace, entry: &Entry, follows_access: bool) -> Option<Self> {
        let on_lock = |lock: usize, mode| {
            let (id, _) = trace.locks.get_index(lock)?;
            Some(Self::Lock(id.kind, mode, trace.skippable.contains(&lock)))
        };
        match entry.action {
            Action::Access(place, kind) => {
                let place = trace.place_at(place);
                Some(Self::Access(
                    place,
                    Touch::of(kind, follows_access && place.part == PlacePart::Shape),
                ))
            }
            Action::Acquire(lock, mode) | Action::Park(Wait::Lock { lock, mode, .. }) => {
                on_lock(lock, Some(mode))
            }
            Action::GiveUp(lock) => on_lock(lock, Some(LockMode::Exclusive)),
            Action::Release(lock, _) => on_lock(lock, None),
            Action::End => Some(Self::Life(trace.tasks[entry.task].id, true)),
            Action::Probe(task) => Some(Self::Life(trace.tasks[task].id, false)),
            _ => None,
        }
    }

    fn depends_on(self, other: Self) -> bool {
        let rearranges =
            |place: Place, touch| place.part == PlacePart::Shape && touch == Touch::Write;
        match (self, other) {
            (Self::Access(a, mine), Self::Access(b, theirs)) if a.container == b.container => {
                (a.part == b.part && mine.depends_on(theirs))
                    || rearranges(a, mine)
                    || rearranges(b, theirs)
            }
            (Self::Lock(a, mine, skips), Self::Lock(b, theirs, also_skips)) if a == b => {
                skips
                    || also_skips
                    || mine.zip(theirs).is_some_and(|(mine, theirs)| mine.excludes(theirs))
            }
            (Self::Life(a, ends), Self::Life(b, also_ends)) => a == b && ends != also_ends,
            _ => false,
        }
    }
}

impl Footprint {
    fn of(trace: &Trace, entries: &[Entry]) -> Self {
        let mark = |(position, entry): (usize, &Entry)| {
            Mark::of(trace, entry, position > 0 && entries[position - 1].access().is_some())
        };
        Self(entries.iter().enumerate().filter_map(mark).collect())
    }

    pub fn of_step(trace: &Trace, step: usize) -> Self {
        let [start, end] =
            [step, step + 1].map(|step| trace.entries.partition_point(|it| it.step < step));
        Self::of(trace, &trace.entries[start..end])
    }

    fn depends_on(&self, other: &Self) -> bool {
        self.0.iter().any(|mine| other.0.iter().any(|theirs| mine.depends_on(*theirs)))
    }
}

#[derive(Default)]
pub struct SleepSet {
    /// Each with its next step's footprint, and the step at which it fell asleep.
    sleepers: Vec<(usize, Footprint, usize)>,
    /// Those that have woken, each with the steps at which it was asleep.
    woken: Vec<(usize, std::ops::Range<usize>)>,
    entries_seen: usize,
}

impl SleepSet {
    pub fn add(&mut self, task: usize, footprint: &Footprint, step: usize) {
        self.sleepers.push((task, footprint.clone(), step));
    }

    pub fn has(&self, task: usize) -> bool {
        self.sleepers.iter().any(|&(sleeper, ..)| sleeper == task)
    }

    /// Whether the task was asleep when this step was chosen.
    pub fn had(&self, task: usize, step: usize) -> bool {
        self.sleepers.iter().any(|&(sleeper, _, since)| sleeper == task && since <= step)
            || self.woken.iter().any(|(sleeper, steps)| *sleeper == task && steps.contains(&step))
    }

    /// Wakes those that depend on what has happened before `step`.
    pub fn catch_up(&mut self, trace: &Trace, step: usize) {
        let seen = std::mem::replace(&mut self.entries_seen, trace.entries.len());
        if !self.sleepers.is_empty() {
            let happened = Footprint::of(trace, &trace.entries[seen..]);
            self.wake(step, |footprint| footprint.depends_on(&happened));
        }
    }

    pub fn wake_all(&mut self, step: usize) {
        self.wake(step, |_| true);
    }

    fn wake(&mut self, step: usize, wakes: impl Fn(&Footprint) -> bool) {
        let woken = self.sleepers.extract_if(.., |(_, footprint, _)| wakes(footprint));
        self.woken.extend(woken.map(|(task, _, since)| (task, since..step)));
    }
}
