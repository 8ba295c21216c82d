//! Finds the conflict behind an unexpected outcome, by reversing one after another.

use foldhash::HashSet;

use super::Judge;
use crate::race::analysis::{Cells, Conflict, conflicts};
use crate::race::cause::Cause;
use crate::race::idioms::is_idiom;
use crate::race::report::Variable;
use crate::race::reversal::reverse;
use crate::race::run::{Result, Run};

/// In how many runs with one outcome a kind of conflict is reversed before it is left alone.
const TRIES: u8 = 3;

/// The most reversals tried for one run.
const REVERSALS: usize = 160;

/// A conflict to reverse.
#[derive(Clone, Copy)]
struct Candidate {
    conflict: Conflict,
    /// Whether it belongs to no fault that has been found so far.
    is_new: bool,
}

/// A conflict whose reversal changes the outcome.
pub(super) struct Suspect {
    conflict: Conflict,
    reversed: Run,
    /// How far the outcome then is from an expected one.
    distance: usize,
}

impl Judge<'_> {
    pub(super) fn try_reversing(
        &mut self,
        run: &Run,
        cells: &Cells,
        conflict: Conflict,
    ) -> Result<Option<Suspect>> {
        let [first, second] = [conflict.first, conflict.second].map(|entry| run.request_of(entry));
        // Requests are not to blame for what their threads do when each request has the server to itself.
        if let (Some(first), Some(second)) = (first, second)
            && first != second
            && (self.baseline.needs_no_overlap(run.outcome()) || !run.overlap(first, second))
        {
            return Ok(None);
        }
        let (reversed, succeeded) =
            reverse(self.runner, run, cells, conflict.first, conflict.second)?;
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
    fn candidates(&mut self, run: &Run, cells: &Cells) -> Vec<Candidate> {
        let (mut ranked, outcome) = (vec![], run.outcome().fingerprint);
        for (signature, instances) in conflicts(run, cells) {
            let tries = self.tries.get(&(outcome, signature)).copied().unwrap_or(0);
            let samples = instances.samples();
            let is_new = !self.knows(run, &Cause::Conflict(samples[0]));
            if !is_new || tries < TRIES {
                // Samples come in pairs: an instance, and its whole burst.
                ranked.extend(samples.into_iter().enumerate().map(|(rank, conflict)| {
                    ((is_new, rank / 2, tries), Candidate { conflict, is_new })
                }));
            }
        }
        ranked.sort_by_key(|&(priority, _)| priority);
        let all = ranked.iter().map(|&(_, candidate)| candidate);
        // A pair that is part of a stale write has the same reversal, and the longer story is clearer.
        let is_whole =
            |pair: &Candidate| !all.clone().any(|other| other.conflict.extends(pair.conflict, run));
        let candidates: Vec<_> = all.clone().filter(is_whole).take(REVERSALS).collect();
        let new = candidates.iter().filter(|candidate| candidate.is_new);
        let signatures: HashSet<_> = new.map(|it| it.conflict.signature(&run.trace)).collect();
        if signatures.is_empty() {
            return vec![];
        }
        for signature in signatures {
            *self.tries.entry((outcome, signature)).or_default() += 1;
        }
        candidates
    }

    /// Returns whether some conflict explains the run's unexpected outcome.
    ///
    /// A run may show several faults at once. If undoing a known or ignored one brings the outcome
    /// nearer to an expected one, the run is set aside: the search will come to one without it.
    pub(super) fn blame_conflict(&mut self, run: &Run) -> Result<bool> {
        let cells = Cells::contended(run);
        let candidates = self.candidates(run, &cells);
        if candidates.is_empty() {
            return Ok(!self.findings.is_empty() || !self.ignored.is_empty());
        }
        let distance = self.baseline.nearest(run.outcome()).0;
        let (mut detailed, mut best) = (None, None::<(Suspect, Variable)>);
        let (mut known_matters, mut ignored_matters) = (false, false);
        for Candidate { conflict, is_new } in candidates {
            let Some(suspect) = self.try_reversing(run, &cells, conflict)? else { continue };
            let named = match &detailed {
                Some(named) => named,
                None => detailed.insert(self.rerun(self.runner.detailed(), &run.schedule)?),
            };
            if is_idiom(named, conflict) {
                continue;
            }
            let variable = Variable::of_conflict(named, &named.results.names, conflict);
            let known =
                !is_new || self.findings.iter().any(|it| it.variable.as_ref() == Some(&variable));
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
                self.add_finding(run, Cause::Conflict(best.conflict), Some(variable)).map(|()| true)
            }
            _ => Ok(known_matters || ignored_matters),
        }
    }
}
