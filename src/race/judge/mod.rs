//! Decides whether a run shows a fault, and whether that is one we know already.
//!
//! Unordered accesses alone prove nothing, and neither does an unexpected outcome. A conflict is to
//! blame when reversing it, and nothing else, changes that outcome.

mod blame;
mod shrink;

use std::collections::BTreeSet;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};

use super::Options;
use super::analysis::{Cells, Signature, deadlock};
use super::baseline::Baseline;
use super::cause::{Cause, has_plain_fault, unnoticed};
use super::report::Variable;
use super::reversal::reverse;
use super::run::{Ending, Result, Run, Runner};
use super::schedule::Switch;
use crate::concurrency::simulation::Action;
use crate::diagnostic::Span;

/// The most runs spent on making one schedule shorter.
const SHRINK_ATTEMPTS: usize = 200;

pub struct Finding {
    /// In full detail.
    pub run: Run,
    pub cause: Cause,
    /// Wherever it has been seen so far.
    spans: HashSet<Span>,
    variable: Option<Variable>,
}

pub struct Judge<'a> {
    runner: Runner<'a>,
    baseline: &'a Baseline,
    /// The baseline with the date standing still, once that is needed.
    frozen: Option<Baseline>,
    options: &'a Options,
    /// For each lock whose block was skipped, whether the code around it finds that out.
    skips_noticed: HashMap<Span, bool>,
    shrink_attempts: usize,
    /// For each outcome, in how many runs each kind of conflict has been reversed.
    tries: HashMap<(u64, Signature), u8>,
    /// The outcomes that differ by nothing but the date or the order of keys.
    differ_by_date: HashSet<u64>,
    pub findings: Vec<Finding>,
    /// The first run whose outcome was unexpected through nobody's fault.
    pub unexplained: Option<Run>,
    /// The variables whose races were found and ignored.
    pub ignored: BTreeSet<String>,
    /// What the judge's own runs have cost, in steps.
    pub work: usize,
}

/// Whether a run is worth a judge's time.
pub fn is_suspicious(run: &Run, baseline: &Baseline) -> bool {
    !baseline.expects(run.outcome()) || has_plain_fault(&run.trace)
}

impl<'a> Judge<'a> {
    pub fn new(runner: Runner<'a>, baseline: &'a Baseline, options: &'a Options) -> Self {
        Self {
            runner,
            baseline,
            frozen: None,
            options,
            skips_noticed: HashMap::default(),
            shrink_attempts: SHRINK_ATTEMPTS,
            tries: HashMap::default(),
            differ_by_date: HashSet::default(),
            findings: vec![],
            unexplained: None,
            ignored: BTreeSet::new(),
            work: 0,
        }
    }

    /// For a schedule that must be told just as it is.
    pub fn without_shrinking(self) -> Self {
        Self { shrink_attempts: 0, ..self }
    }

    pub fn examine(&mut self, run: Run) -> Result<()> {
        // The timeouts that end a deadlock would explain anything else that went wrong.
        if let Some(cycle) = deadlock(&run.trace) {
            return self.add_finding(&run, Cause::Deadlock(cycle), None);
        }
        let outcome = run.outcome();
        let mut explained =
            self.baseline.expects(outcome) || self.differ_by_date.contains(&outcome.fingerprint);
        for cause in unnoticed(&run.trace).filter(|_| run.ending == Ending::Finished) {
            // A lost error is always a fault. A skipped block is one if it explains the outcome.
            if let Cause::SkippedBlock { wait, given_up } = cause {
                if explained
                    || !(self.knows(&run, &cause) || self.skip_matters(&run, wait, given_up)?)
                {
                    continue;
                }
                explained = true;
            }
            self.add_finding(&run, cause, None)?;
        }
        if !explained
            && !self.blame_conflict(&run)?
            && self.unexplained.is_none()
            && self.survives_freezing(&run, None)?
        {
            self.unexplained = Some(run);
        }
        Ok(())
    }

    /// The index of the known fault that this is another sighting of.
    fn finding_like(
        &self,
        cause: &Cause,
        spans: &[Span],
        variable: Option<&Variable>,
    ) -> Option<usize> {
        self.findings.iter().position(|known| {
            let same_variable = variable.is_some() && known.variable.as_ref() == variable;
            discriminant(&known.cause) == discriminant(cause)
                && (same_variable || spans.iter().any(|span| known.spans.contains(span)))
        })
    }

    fn knows(&self, run: &Run, cause: &Cause) -> bool {
        self.finding_like(cause, &cause.spans(&run.trace), None).is_some()
    }

    fn add_finding(&mut self, run: &Run, cause: Cause, variable: Option<Variable>) -> Result<()> {
        let spans = cause.spans(&run.trace);
        if let Some(known) = self.finding_like(&cause, &spans, variable.as_ref()) {
            self.findings[known].spans.extend(spans);
            return Ok(());
        }
        let (schedule, cause) = self.shrink(run, cause)?;
        let run = self.rerun(self.runner.detailed(), &schedule)?;
        self.findings.push(Finding { run, cause, spans: spans.into_iter().collect(), variable });
        Ok(())
    }

    fn rerun(&mut self, runner: Runner, schedule: &[Switch]) -> Result<Run> {
        runner.follow(schedule).inspect(|run| self.work += run.work)
    }

    fn notices_skip(&mut self, lock: Span) -> bool {
        let read_code = || self.options.tells_of_skip.as_ref().is_some_and(|tells| tells(lock));
        *self.skips_noticed.entry(lock).or_insert_with(read_code)
    }

    /// Whether the outcome changes if the block waits for its lock instead.
    fn skip_matters(&mut self, run: &Run, wait: usize, given_up: usize) -> Result<bool> {
        let entries = &run.trace.entries;
        let Action::GiveUp(lock) = entries[given_up].action else { return Ok(false) };
        if self.notices_skip(entries[wait].span) {
            return Ok(false);
        }
        let freed = entries.iter().rposition(|entry| {
            entry.task != entries[wait].task
                && matches!(entry.action, Action::Release(released, _) if released == lock)
        });
        let Some(freed) = freed.filter(|&freed| freed > wait) else { return Ok(false) };
        let (patient, _) = reverse(self.runner, run, &Cells::contended(run), wait, freed)?;
        self.work += patient.work;
        Ok(patient.outcome().fingerprint != run.outcome().fingerprint
            && self.survives_freezing(run, Some(&patient))?)
    }

    /// Whether the run's outcome is still unexpected, and still unlike `other`'s, if time stands still
    /// and key order is hidden.
    fn survives_freezing(&mut self, run: &Run, other: Option<&Run>) -> Result<bool> {
        let runner = self.runner.frozen();
        let frozen = self.rerun(runner, &run.schedule)?;
        if frozen.ending != Ending::Finished {
            return Ok(true);
        }
        if self.frozen.is_none() {
            self.frozen = Some(Baseline::take(runner, |_, _| Ok(()))?);
        }
        if self.frozen.as_ref().is_some_and(|baseline| baseline.expects(frozen.outcome())) {
            self.differ_by_date.insert(run.outcome().fingerprint);
            return Ok(false);
        }
        let Some(other) = other else { return Ok(true) };
        Ok(self.rerun(runner, &other.schedule)?.outcome().fingerprint
            != frozen.outcome().fingerprint)
    }
}
