//! The kinds of fault, each as the part of a trace that shows it.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::analysis::{Blocked, Conflict, History, Interruption, Race, deadlock, each_race};
use crate::concurrency::simulation::{Action, PlacePart, Trace, Wait};
use crate::concurrency::{AccessKind, Event};
use crate::diagnostic::Span;

#[derive(Clone)]
pub enum Cause {
    Conflict(Conflict),
    Interruption(Interruption),
    /// A conflict on a Java object of this class, which is not thread-safe.
    UnsafeObject(Conflict, &'static str),
    /// A cycle of waits, or an upgrade.
    Deadlock(Vec<Blocked>),
    LostError {
        task: usize,
        span: Span,
        message: String,
    },
    SkippedBlock(Timeout),
    /// A wait for a lock that ran out, and so ended its task in an error.
    Timeout(Timeout),
    /// The outcome is wrong, and reversing no one thing changes it.
    Overlap,
}

/// The entries at which the wait for a lock began, and at which it was given up.
#[derive(Clone, Copy)]
pub struct Timeout {
    pub wait: usize,
    pub given_up: usize,
    /// For a block that was skipped, whether the code looked at the lock's result.
    pub was_read: Option<bool>,
}

impl Cause {
    /// The entries that tell of it.
    pub fn entries(&self, trace: &Trace) -> Vec<usize> {
        match *self {
            Self::Conflict(conflict) | Self::UnsafeObject(conflict, _) => {
                conflict.entries().collect()
            }
            Self::Interruption(interruption) => interruption.entries().into(),
            Self::Deadlock(ref cycle) => cycle.iter().map(|link| link.wait).collect(),
            Self::LostError { task, .. } => {
                trace.entries.iter().rposition(|entry| entry.task == task).into_iter().collect()
            }
            Self::SkippedBlock(timeout) | Self::Timeout(timeout) => {
                vec![timeout.wait, timeout.given_up]
            }
            Self::Overlap => vec![],
        }
    }

    /// Where it is in the source. Two of one family that share a span are one fault.
    pub fn spans(&self, trace: &Trace) -> Vec<Span> {
        match self {
            Self::LostError { span, .. } => vec![*span],
            _ => self.entries(trace).into_iter().map(|index| trace.entries[index].span).collect(),
        }
    }

    pub fn is_of_family(&self, other: &Self) -> bool {
        let is_on_data = |cause: &Self| {
            matches!(cause, Self::Conflict(_) | Self::Interruption(_) | Self::UnsafeObject(..))
        };
        std::mem::discriminant(self) == std::mem::discriminant(other)
            || (is_on_data(self) && is_on_data(other))
    }

    /// What it has in common with itself under other schedules.
    pub fn signature(&self, trace: &Trace) -> u64 {
        let kind = |index: usize| trace.entries[index].access().map(|(_, kind)| kind);
        let kinds = Vec::from_iter(self.entries(trace).into_iter().map(kind));
        let signature = (std::mem::discriminant(self), self.spans(trace), kinds);
        foldhash::quality::FixedState::default().hash_one(signature)
    }

    /// Whether it shows by itself that neither of two tasks came first.
    pub fn is_cycle(&self) -> bool {
        !matches!(self, Self::Conflict(Conflict { stale_use: None, .. }))
    }

    /// The entry that must wait for another, and that other, for this not to happen.
    pub fn undoing(&self, trace: &Trace) -> Option<(usize, usize)> {
        match *self {
            Self::Conflict(conflict) => Some((conflict.first, conflict.second)),
            Self::Interruption(interruption) => Some((interruption.precedes, interruption.after)),
            Self::SkippedBlock(Timeout { wait, given_up, .. }) => {
                let Action::GiveUp(lock) = trace.entries[given_up].action else { return None };
                let freed = trace.entries.iter().rposition(|entry| {
                    entry.task != trace.entries[wait].task
                        && matches!(entry.action, Action::Release(released, _) if released == lock)
                });
                freed.filter(|&freed| freed > wait).map(|freed| (wait, freed))
            }
            _ => None,
        }
    }
}

/// The causes that are faults whatever the outcome.
pub fn plain_faults(history: &History) -> Vec<Cause> {
    let trace = &history.trace;
    // The timeouts that end a deadlock would explain anything else that went wrong.
    if let Some(cycle) = deadlock(trace) {
        return vec![Cause::Deadlock(cycle)];
    }
    let lost_errors = trace.notes.iter().filter_map(|(_, event)| match event {
        Event::ThreadFailed { task, span, message, seen, .. } if !seen.load(Relaxed) => {
            let task = trace.tasks.iter().position(|known| known.id == *task)?;
            Some(Cause::LostError { task, span: *span, message: message.clone() })
        }
        _ => None,
    });
    lost_errors.chain(unsafe_uses(history)).collect()
}

/// For each Java object that is not thread-safe, the first race that changes more than a key's value.
fn unsafe_uses(history: &History) -> Vec<Cause> {
    let classes = history.trace.notes.iter().filter_map(|(_, event)| match *event {
        Event::NotThreadSafe { container, class } => Some((container, class)),
        _ => None,
    });
    let (mut classes, mut causes) = (HashMap::from_iter(classes), vec![]);
    let changes_inside = |index: usize| {
        history.trace.entries[index].access().is_some_and(|(place, kind)| {
            kind != AccessKind::Read
                && !matches!(history.trace.place_at(place).part, PlacePart::Key(_))
        })
    };
    if !classes.is_empty() {
        each_race(history, |Race { early, late, .. }| {
            let place =
                history.place_of(late).filter(|_| changes_inside(early) || changes_inside(late));
            let class = place.and_then(|place| classes.remove(&place.container));
            let conflict = Conflict { first: early, second: late, stale_use: None };
            causes.extend(class.map(|class| Cause::UnsafeObject(conflict, class)));
        });
    }
    causes
}

/// Each wait for a lock that ran out.
pub fn timeouts(history: &History) -> Vec<Timeout> {
    let trace = &history.trace;
    let (mut waits, mut timeouts) = (vec![0; trace.tasks.len()], Vec::<Timeout>::new());
    for (index, entry) in history.meetings() {
        match entry.action {
            Action::Park(Wait::Lock { .. }) => waits[entry.task] = index,
            Action::GiveUp(_) => {
                timeouts.push(Timeout { wait: waits[entry.task], given_up: index, was_read: None })
            }
            _ => {}
        }
    }
    for (position, event) in &trace.notes {
        if let Event::BlockSkipped { seen } = event {
            let task = trace.entries[position - 1].task;
            let earlier = timeouts.partition_point(|it| it.given_up < *position);
            let own =
                timeouts[..earlier].iter_mut().rfind(|it| trace.entries[it.wait].task == task);
            own.into_iter().for_each(|timeout| timeout.was_read = Some(seen.load(Relaxed)));
        }
    }
    timeouts
}
