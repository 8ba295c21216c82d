//! Cuts a wrong schedule down to the switches that matter, so that its report is short.

use std::mem::discriminant;

use super::blame::last_resort;
use super::{Breach, Judge};
use crate::diagnostic::Severity;
use crate::race::Result;
use crate::race::analysis::Uses;
use crate::race::cause::{Cause, plain_faults};
use crate::race::run::Run;
use crate::race::schedule::Schedule;

/// The most runs, and the most steps, spent on making one schedule shorter.
const ATTEMPTS: usize = 200;
const STEPS: usize = 1_000_000;

type Shorter = (Schedule, Cause, Option<Breach>);

impl Judge<'_> {
    /// Drops switches, many at a time and then singly, for as long as the same cause shows.
    pub(super) fn shrink(
        &mut self,
        run: &Run,
        cause: &Cause,
        breach: Option<&Breach>,
        severity: Severity,
    ) -> Result<Option<Shorter>> {
        let (mut schedule, mut shortest) = (run.schedule.clone(), None);
        let mut attempts = ATTEMPTS.min(STEPS / run.work);
        let mut length = schedule.len();
        while length > 0 {
            let mut end = schedule.len();
            while end > 0 && attempts > 0 {
                attempts -= 1;
                let start = end.saturating_sub(length);
                let shorter =
                    self.rerun(self.runner, &[&schedule[..start], &schedule[end..]].concat())?;
                if shorter.overlaps_session_start() == run.overlaps_session_start()
                    && let Some((cause, breach)) =
                        self.recurrence(&shorter, (run, cause, breach), severity)?
                {
                    schedule.clone_from(&shorter.schedule);
                    shortest = Some((shorter.schedule, cause, breach));
                }
                end = start.min(schedule.len());
            }
            length /= 2;
        }
        Ok(shortest)
    }

    /// Looks in `other` for what was found in a run.
    fn recurrence(
        &mut self,
        other: &Run,
        (run, cause, breach): (&Run, &Cause, Option<&Breach>),
        severity: Severity,
    ) -> Result<Option<(Cause, Option<Breach>)>> {
        let spans = cause.spans(&run.trace);
        let is_same = |found: &Cause| {
            discriminant(found) == discriminant(cause)
                && found.spans(&other.trace).iter().all(|it| spans.contains(it))
        };
        let plain = plain_faults(other);
        let Some(breach) = breach.filter(|_| plain.is_empty()) else {
            return Ok(plain.into_iter().find(is_same).map(|cause| (cause, None)));
        };
        let is_as_grave = |new: &Breach| {
            new.is_fault_by_itself() && breach.is_fault_by_itself()
                || discriminant(new) == discriminant(breach)
        };
        let Some(breach) = self.breach(other)?.filter(is_as_grave) else { return Ok(None) };
        if cause.undoing(&run.trace).is_none() {
            return Ok(Some(last_resort(other, &breach))
                .filter(is_same)
                .map(|cause| (cause, Some(breach))));
        }
        let (uses, signature) = (Uses::of(other), cause.signature(&run.trace));
        let mut suspects = self.suspects(other, &uses, &breach, severity);
        suspects.retain(|suspect| suspect.signature(&other.trace) == signature);
        let found = self.likeliest(other, &uses, suspects, usize::MAX)?;
        Ok(found.map(|(cause, _)| (cause, Some(breach))))
    }
}
