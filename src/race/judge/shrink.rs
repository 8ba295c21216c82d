//! Cuts a faulty schedule down to the switches that matter, so that its report is short.

use std::mem::discriminant;

use super::Judge;
use crate::race::analysis::{Cells, conflicts, deadlock};
use crate::race::cause::{Cause, unnoticed};
use crate::race::run::{Result, Run};
use crate::race::schedule::Switch;

impl Judge<'_> {
    /// Drops switches, many at a time and then singly, for as long as the same fault shows.
    pub(super) fn shrink(&mut self, run: &Run, mut cause: Cause) -> Result<(Vec<Switch>, Cause)> {
        let (original, mut schedule) = (cause.clone(), run.schedule.clone());
        let (mut length, mut attempts) = (schedule.len(), 0);
        while length > 0 {
            let mut end = schedule.len();
            while end > 0 && attempts < self.shrink_attempts {
                attempts += 1;
                let start = end.saturating_sub(length);
                let shorter =
                    self.rerun(self.runner, &[&schedule[..start], &schedule[end..]].concat())?;
                if let Some(same) = self.recurrence(run, &original, &shorter)? {
                    (schedule, cause) = (shorter.schedule, same);
                }
                end = start.min(schedule.len());
            }
            length /= 2;
        }
        Ok((schedule, cause))
    }

    /// Looks in `other` for the fault that `cause` describes in `run`.
    fn recurrence(&mut self, run: &Run, cause: &Cause, other: &Run) -> Result<Option<Cause>> {
        let spans = cause.spans(&run.trace);
        let is_same = |found: &Cause| {
            discriminant(found) == discriminant(cause)
                && found.spans(&other.trace).iter().all(|span| spans.contains(span))
        };
        let is_wrong = !self.baseline.expects(other.outcome());
        Ok(match (cause, deadlock(&other.trace)) {
            (_, Some(cycle)) => Some(Cause::Deadlock(cycle)).filter(is_same),
            (Cause::Conflict(conflict), None) if is_wrong => {
                let cells = Cells::contended(other);
                let alike = conflicts(other, &cells).swap_remove(&conflict.signature(&run.trace));
                for sample in alike.iter().flat_map(|instances| instances.samples()) {
                    if self.try_reversing(other, &cells, sample)?.is_some() {
                        return Ok(Some(Cause::Conflict(sample)));
                    }
                }
                None
            }
            (Cause::SkippedBlock { .. }, None) if !is_wrong => None,
            _ => unnoticed(&other.trace).find(is_same),
        })
    }
}
