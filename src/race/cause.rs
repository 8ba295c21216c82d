//! The kinds of fault, each as the part of a trace that shows it.

use std::sync::atomic::Ordering::Relaxed;

use super::analysis::{Blocked, Conflict, deadlock};
use crate::concurrency::Event;
use crate::concurrency::simulation::{Action, Trace, Wait};
use crate::diagnostic::Span;

#[derive(Clone)]
pub enum Cause {
    Conflict(Conflict),
    /// A cycle of waits, or an upgrade.
    Deadlock(Vec<Blocked>),
    LostError {
        task: usize,
        span: Span,
        message: String,
    },
    /// The entries at which the wait for the lock began, and at which it was given up.
    SkippedBlock {
        wait: usize,
        given_up: usize,
    },
}

impl Cause {
    /// The entries that tell of it.
    pub fn entries(&self, trace: &Trace) -> Vec<usize> {
        match *self {
            Self::Conflict(conflict) => conflict.entries().collect(),
            Self::Deadlock(ref cycle) => cycle.iter().map(|link| link.wait).collect(),
            Self::LostError { task, .. } => {
                trace.entries.iter().rposition(|entry| entry.task == task).into_iter().collect()
            }
            Self::SkippedBlock { wait, given_up } => vec![wait, given_up],
        }
    }

    /// Where it is in the source. Two of one kind that share a span are one fault.
    pub fn spans(&self, trace: &Trace) -> Vec<Span> {
        match self {
            Self::LostError { span, .. } => vec![*span],
            _ => self.entries(trace).into_iter().map(|index| trace.entries[index].span).collect(),
        }
    }
}

/// Whether the trace shows something that may be a fault whatever the outcome.
pub fn has_plain_fault(trace: &Trace) -> bool {
    unnoticed(trace).next().is_some() || deadlock(trace).is_some()
}

/// The thread errors and skipped blocks that nothing looked at.
pub fn unnoticed(trace: &Trace) -> impl Iterator<Item = Cause> {
    trace.notes.iter().filter_map(|(position, event)| match event {
        Event::ThreadFailed { task, span, message, seen } if !seen.load(Relaxed) => {
            let task = trace.tasks.iter().position(|known| known.id == *task)?;
            Some(Cause::LostError { task, span: *span, message: message.clone() })
        }
        Event::BlockSkipped { seen } if !seen.load(Relaxed) => {
            let entries = &trace.entries[..*position];
            let task = entries.last()?.task;
            let last = |wanted: fn(Action) -> bool| {
                entries.iter().rposition(|it| it.task == task && wanted(it.action))
            };
            let given_up = last(|action| matches!(action, Action::GiveUp(_)))?;
            let wait = last(|action| matches!(action, Action::Park(Wait::Lock { .. })))?;
            Some(Cause::SkippedBlock { wait, given_up })
        }
        _ => None,
    })
}
