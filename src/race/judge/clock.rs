//! Leaves out what differs only by the clock, by running the same schedule with the date standing still.

use super::rules::Rules;
use super::{Breach, Judge, overlaps};
use crate::concurrency::Seen;
use crate::concurrency::simulation::EPOCH;
use crate::race::Result;
use crate::race::analysis::Uses;
use crate::race::orders::Orders;
use crate::race::run::{Ending, Run};

impl Judge<'_> {
    /// How a run is wrong, if it is.
    pub(super) fn breach(&mut self, run: &Run) -> Result<Option<Breach>> {
        let breach = self.rules.breach(run)?;
        let excused = std::mem::take(&mut self.rules.excused);
        self.note_ignored(excused);
        if matches!(breach, None | Some(Breach::Failure(_))) {
            return Ok(breach);
        }
        let Some(frozen) = self.freeze(run)? else { return Ok(breach) };
        let runner = self.runner.frozen();
        let rules = match &mut self.frozen {
            Some(rules) => rules,
            unset => {
                unset.insert(Rules::new(runner, Orders::take(runner, |_| Ok(()))?, self.options))
            }
        };
        Ok(match rules.breach(&frozen)? {
            Some(still) if still.is_fault_by_itself() => breach,
            weaker => weaker,
        })
    }

    /// Whether two runs have the same outcome, apart from what does not count.
    pub(super) fn are_alike(&mut self, run: &Run, other: &Run) -> Result<bool> {
        if self.have_same_outcome(run, other) {
            return Ok(true);
        }
        let Some(frozen) = self.freeze(run)? else { return Ok(false) };
        let other = self.rerun(self.runner.frozen(), &other.schedule)?;
        Ok(self.have_same_outcome(&frozen, &other))
    }

    fn have_same_outcome(&self, run: &Run, other: &Run) -> bool {
        let (own, theirs) = (&run.outcome, &other.outcome);
        let is_same = || {
            own.thread_crashes.len() == theirs.thread_crashes.len()
                && self.rules.leeway(&Uses::of(run)).same(own, theirs)
        };
        run.ending == other.ending && (own.fingerprint == theirs.fingerprint || is_same())
    }

    /// The run with the date standing still. `None` if that is the same, or would hide a fault.
    fn freeze(&mut self, run: &Run) -> Result<Option<Run>> {
        if run.ending != Ending::Finished || !run.trace.has_waited() {
            return Ok(None);
        }
        let frozen = self.rerun(self.runner.frozen(), &run.schedule)?;
        Ok(Some(frozen).filter(|it| it.ending == Ending::Finished && !hides_a_race(run, it)))
    }
}

/// Whether requests got in each other's way in code that runs only once time has passed, or over a
/// number that is made of time.
fn hides_a_race(run: &Run, frozen: &Run) -> bool {
    let (uses, still) = (Uses::of(run), Uses::of(frozen));
    let steps = |it: &Run| Vec::from_iter(it.raced().map(|(_, entry)| (entry.task, entry.span)));
    if steps(run) != steps(frozen) {
        return uses.is_tangled() && !still.is_tangled();
    }
    overlaps::read_backs(&uses).len() > overlaps::read_backs(&still).len()
        || loses_elapsed_time(&uses, frozen)
}

/// Whether an update was lost from a sum of durations.
fn loses_elapsed_time(uses: &Uses, frozen: &Run) -> bool {
    let is_timestamp = |number: f64| {
        [1.0, 1e3, 1e9].iter().any(|unit| (number / unit / EPOCH.as_secs_f64() - 1.0).abs() < 0.05)
    };
    overlaps::stale_writes(uses).into_iter().any(|write| {
        let seen = uses.history.trace.entries[write].seen;
        let frozen = frozen.trace.entries.get(write).map(|entry| entry.seen);
        matches!(seen, Seen::Number(number) if !is_timestamp(number)) && Some(seen) != frozen
    })
}
