//! Decides whether a run shows a fault, and whether that is one we know already.
//!
//! Unordered accesses alone prove nothing, and neither does an unexpected outcome. A conflict is to
//! blame when reversing it, and nothing else, changes that outcome.

use std::collections::BTreeSet;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};

use super::Options;
use super::analysis::{Cells, Conflict, Signature, conflicts, deadlock};
use super::baseline::Baseline;
use super::cause::{Cause, unnoticed};
use super::idioms::is_idiom;
use super::report::Variable;
use super::reversal::reverse;
use super::run::{Ending, Result, Run, Stage};
use super::schedule::Switch;
use crate::concurrency::simulation::Action;
use crate::diagnostic::Span;

/// In how many runs with one outcome a kind of conflict is reversed before it is let be.
const HEARINGS: u8 = 3;

/// The most reversals tried for one run.
const REVERSALS: usize = 160;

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
    stage: Stage<'a>,
    baseline: &'a Baseline,
    /// The baseline with the date standing still, once that is needed.
    frozen: Option<Baseline>,
    options: &'a Options,
    /// For each lock that was skipped, whether its code has a sign for that.
    signs: HashMap<Span, bool>,
    shrink_attempts: usize,
    hearings: HashMap<(u64, Signature), u8>,
    /// The outcomes that differ by nothing but the date or the order of keys.
    dated: HashSet<u64>,
    pub findings: Vec<Finding>,
    /// The first run whose outcome was unexpected through nobody's fault.
    pub oddity: Option<Run>,
    /// The variables whose races were found and ignored.
    pub ignored: BTreeSet<String>,
    /// What the judge's own runs have cost, in steps.
    pub work: usize,
}

/// A conflict whose reversal changes the outcome.
struct Suspect {
    conflict: Conflict,
    reversed: Run,
    /// How far the outcome then is from an expected one.
    distance: usize,
}

/// Whether a run is worth a judge's time.
pub fn is_suspicious(run: &Run, baseline: &Baseline) -> bool {
    !baseline.expects(run.outcome())
        || unnoticed(&run.trace).next().is_some()
        || deadlock(&run.trace).is_some()
}

impl<'a> Judge<'a> {
    pub fn new(stage: Stage<'a>, baseline: &'a Baseline, options: &'a Options) -> Self {
        let (frozen, signs, hearings, dated, findings, oddity, ignored, work) = Default::default();
        let shrink_attempts = SHRINK_ATTEMPTS;
        Self {
            stage,
            baseline,
            frozen,
            options,
            signs,
            shrink_attempts,
            hearings,
            dated,
            findings,
            oddity,
            ignored,
            work,
        }
    }

    /// For a schedule that must be told just as it is.
    pub fn without_shrinking(self) -> Self {
        Self { shrink_attempts: 0, ..self }
    }

    pub fn examine(&mut self, run: Run) -> Result<()> {
        // The timeouts that end a deadlock would explain anything else that went wrong.
        if let Some(cycle) = deadlock(&run.trace) {
            return self.convict(&run, Cause::Deadlock(cycle), None);
        }
        let mut explained =
            self.baseline.expects(run.outcome()) || self.dated.contains(&run.outcome().fingerprint);
        for cause in unnoticed(&run.trace).filter(|_| run.ending == Ending::Finished) {
            let is_skip = matches!(cause, Cause::SkippedBlock { .. });
            if !is_skip
                || (!explained && (self.knows(&run, &cause) || self.skip_matters(&run, &cause)?))
            {
                explained |= is_skip;
                self.convict(&run, cause, None)?;
            }
        }
        if !explained
            && !self.blame_conflict(&run)?
            && self.oddity.is_none()
            && self.survives_freezing(&run, None)?
        {
            self.oddity = Some(run);
        }
        Ok(())
    }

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

    fn convict(&mut self, run: &Run, cause: Cause, variable: Option<Variable>) -> Result<()> {
        let spans = cause.spans(&run.trace);
        if let Some(known) = self.finding_like(&cause, &spans, variable.as_ref()) {
            self.findings[known].spans.extend(spans);
            return Ok(());
        }
        let (schedule, cause) = self.shrink(run, cause)?;
        let run = self.rerun(self.stage.detailed(), &schedule)?;
        self.findings.push(Finding { run, cause, spans: spans.into_iter().collect(), variable });
        Ok(())
    }

    fn rerun(&mut self, stage: Stage, schedule: &[Switch]) -> Result<Run> {
        stage.follow(schedule).inspect(|run| self.work += run.work)
    }

    /// Whether the outcome changes if the block waits for its lock instead.
    fn skip_matters(&mut self, run: &Run, cause: &Cause) -> Result<bool> {
        let &Cause::SkippedBlock { wait, given_up } = cause else { return Ok(true) };
        let entries = &run.trace.entries;
        let (lock, tells) = (entries[wait].span, &self.options.tells_of_skip);
        if *self.signs.entry(lock).or_insert_with(|| tells.as_ref().is_some_and(|it| it(lock))) {
            return Ok(false);
        }
        let frees_it = |action| matches!(action, Action::Release(lock, _) if entries[given_up].action == Action::GiveUp(lock));
        let freed = entries
            .iter()
            .rposition(|entry| entry.task != entries[wait].task && frees_it(entry.action));
        let Some(freed) = freed.filter(|&freed| freed > wait) else { return Ok(false) };
        let (patient, _) = reverse(self.stage, run, &Cells::contended(run), wait, freed)?;
        self.work += patient.work;
        Ok(patient.outcome().fingerprint != run.outcome().fingerprint
            && self.survives_freezing(run, Some(&patient))?)
    }

    fn try_reversing(
        &mut self,
        run: &Run,
        cells: &Cells,
        conflict: Conflict,
    ) -> Result<Option<Suspect>> {
        let [first, second] = [conflict.first, conflict.second]
            .map(|entry| run.requests[run.trace.entries[entry].task]);
        // Requests are not to blame for what their threads do when each request has the server to itself.
        if let (Some(first), Some(second)) = (first, second)
            && first != second
            && (self.baseline.needs_no_overlap(run.outcome()) || !run.overlap(first, second))
        {
            return Ok(None);
        }
        let (reversed, succeeded) =
            reverse(self.stage, run, cells, conflict.first, conflict.second)?;
        self.work += reversed.work;
        if !succeeded || reversed.outcome().fingerprint == run.outcome().fingerprint {
            return Ok(None);
        }
        Ok(Some(Suspect {
            conflict,
            distance: self.baseline.nearest(reversed.outcome()).0,
            reversed,
        }))
    }

    /// The conflicts to reverse: those of known faults first, since they may explain everything.
    fn candidates(&mut self, run: &Run, cells: &Cells) -> Vec<(Conflict, bool)> {
        let (mut candidates, outcome) = (vec![], run.outcome().fingerprint);
        for (signature, instances) in conflicts(run, cells) {
            let hearings = self.hearings.get(&(outcome, signature)).copied().unwrap_or(0);
            let samples = instances.samples();
            let new = !self.knows(run, &Cause::Conflict(samples[0]));
            if !new || hearings < HEARINGS {
                let ranked = samples.into_iter().enumerate();
                candidates.extend(ranked.map(|(rank, sample)| ((new, rank / 2, hearings), sample)));
            }
        }
        candidates.sort_by_key(|&(priority, _)| priority);
        // A pair that is part of a stale write has the same reversal, and the longer story is clearer.
        let all: Vec<_> = candidates.iter().map(|&(_, conflict)| conflict).collect();
        candidates.retain(|(_, pair)| !all.iter().any(|other| other.extends(*pair, run)));
        candidates.truncate(REVERSALS);
        let new = candidates.iter().filter(|((new, ..), _)| *new);
        let heard: HashSet<_> = new.map(|(_, conflict)| conflict.signature(&run.trace)).collect();
        if heard.is_empty() {
            return vec![];
        }
        for signature in heard {
            *self.hearings.entry((outcome, signature)).or_default() += 1;
        }
        candidates.into_iter().map(|((new, ..), conflict)| (conflict, !new)).collect()
    }

    /// Returns whether some conflict explains the run's unexpected outcome.
    ///
    /// A run may show several faults at once. If undoing a known or ignored one brings the outcome
    /// nearer to an expected one, the run is set aside: the search will come to one without it.
    fn blame_conflict(&mut self, run: &Run) -> Result<bool> {
        let cells = Cells::contended(run);
        let candidates = self.candidates(run, &cells);
        if candidates.is_empty() {
            return Ok(!self.findings.is_empty() || !self.ignored.is_empty());
        }
        let distance = self.baseline.nearest(run.outcome()).0;
        let (mut detailed, mut best) = (None, None::<(Suspect, Variable)>);
        let (mut known_matters, mut ignored_matters) = (false, false);
        for (conflict, known) in candidates {
            let Some(suspect) = self.try_reversing(run, &cells, conflict)? else { continue };
            if detailed.is_none() {
                detailed = Some(self.rerun(self.stage.detailed(), &run.schedule)?);
            }
            let named = detailed.as_ref().expect("it was just made");
            if is_idiom(named, conflict) {
                continue;
            }
            let variable = Variable::of_conflict(named, &named.performance.names, conflict);
            let known =
                known || self.findings.iter().any(|it| it.variable.as_ref() == Some(&variable));
            let ignored = self.options.ignore.iter().any(|pattern| variable.matches(pattern));
            if ignored {
                self.ignored.insert(variable.to_string());
            }
            if known || ignored {
                if suspect.distance < distance {
                    return Ok(true);
                }
                known_matters |= known;
                ignored_matters |= ignored;
            } else if best
                .as_ref()
                .is_none_or(|(best, _)| suspect.distance < best.distance.min(distance))
            {
                let settles_it = suspect.distance == 0;
                best = Some((suspect, variable));
                if settles_it {
                    break;
                }
            }
        }
        match best.filter(|(best, _)| best.distance < distance || !known_matters) {
            Some((best, variable)) if self.survives_freezing(run, Some(&best.reversed))? => {
                self.convict(run, Cause::Conflict(best.conflict), Some(variable)).map(|()| true)
            }
            _ => Ok(known_matters || ignored_matters),
        }
    }

    /// Whether the run's outcome is still unexpected, and still unlike `other`'s, if time stands still
    /// and key order is hidden.
    fn survives_freezing(&mut self, run: &Run, other: Option<&Run>) -> Result<bool> {
        let stage = self.stage.frozen();
        let frozen = self.rerun(stage, &run.schedule)?;
        if frozen.ending != Ending::Finished {
            return Ok(true);
        }
        if self.frozen.is_none() {
            self.frozen = Some(Baseline::take(stage, |_, _| Ok(()))?);
        }
        if self.frozen.as_ref().is_some_and(|baseline| baseline.expects(frozen.outcome())) {
            self.dated.insert(run.outcome().fingerprint);
            return Ok(false);
        }
        let Some(other) = other else { return Ok(true) };
        Ok(self.rerun(stage, &other.schedule)?.outcome().fingerprint
            != frozen.outcome().fingerprint)
    }

    /// Drops switches, many at a time and then singly, for as long as the same fault shows.
    fn shrink(&mut self, run: &Run, mut cause: Cause) -> Result<(Vec<Switch>, Cause)> {
        let (original, mut schedule) = (cause.clone(), run.schedule.clone());
        let (mut length, mut attempts) = (schedule.len(), 0);
        while length > 0 {
            let mut end = schedule.len();
            while end > 0 && attempts < self.shrink_attempts {
                attempts += 1;
                let start = end.saturating_sub(length);
                let shorter =
                    self.rerun(self.stage, &[&schedule[..start], &schedule[end..]].concat())?;
                if let Some(same) = self.recurrence(run, &original, &shorter)? {
                    (schedule, cause) = (shorter.schedule, same);
                }
                end = start.min(schedule.len());
            }
            length /= 2;
        }
        Ok((schedule, cause))
    }

    /// The same fault as `cause` is in `run`, if `other` shows it.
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
