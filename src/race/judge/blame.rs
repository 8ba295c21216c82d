//! Finds the cause of a wrong outcome, by reversing one suspect after another.
//!
//! A run may show several causes at once. One that is known or ignored must neither get another's
//! blame nor hide it, so such a cause is undone, and what is left is judged.

use foldhash::HashSet;

use super::{Breach, Judge, overlaps, threads, weigh};
use crate::diagnostic::Severity;
use crate::race::Result;
use crate::race::analysis::{History, Use, Uses, conflicts, interruptions};
use crate::race::cause::{Cause, timeouts};
use crate::race::outcome::Victim;
use crate::race::reversal::reverse;
use crate::race::run::Run;
use crate::race::variable::Variable;

/// In how many runs a suspect is reversed. After that, it is reversed in one run of so many.
const TRIES: usize = 4;
const RETRY_EVERY: usize = 32;

/// The most suspects of one run, and the steps that may go into reversing them beyond the first few.
const SUSPECTS: usize = 160;
const REVERSAL_STEPS: usize = 1_500_000;
const FIRST_FEW: usize = 4;

/// How many ignored races are taken out of one run.
const DEEPEST: usize = 6;

pub(super) enum Blame {
    On(Cause),
    /// A cause that is known, or ignored, accounts for it.
    Known,
    Nothing,
}

/// The suspects of a run, the likeliest first in each.
#[derive(Default)]
struct Lineup {
    new: Vec<Cause>,
    known: Vec<Cause>,
    ignored: Vec<Cause>,
}

impl Judge<'_> {
    pub(super) fn blame(
        &mut self,
        run: &Run,
        breach: &Breach,
        severity: Severity,
        depth: usize,
    ) -> Result<Blame> {
        let uses = Uses::of(run);
        self.work += run.work;
        let Lineup { mut new, known, ignored } = self.line_up(run, &uses, breach, severity);
        let mut distance = None;
        let mut distance =
            |judge: &Self| *distance.get_or_insert_with(|| judge.rules.distance(run));
        for cause in ignored.iter().take(2 * FIRST_FEW) {
            let Some(rest) = self.undo(run, &uses, cause)? else { continue };
            // Reversing a pair that is no cycle may as well make a race as undo one.
            if cause.is_cycle() || self.remoteness(&rest)? < distance(self) {
                return self.beside_ignored(run, cause, &rest, &new, depth);
            }
        }
        self.leave_out_the_cleared(run, &mut new, breach, severity);
        if new.is_empty() && !known.is_empty() {
            return Ok(Blame::Known);
        }

        let (distance, mut known_matters) = (distance(self), false);
        for cause in known.iter().take(2 * FIRST_FEW) {
            let Some(rest) = self.undo(run, &uses, cause)? else { continue };
            // The search will come to a run that has only the rest.
            if self.remoteness(&rest)? < distance {
                return Ok(Blame::Known);
            }
            known_matters = true;
        }
        Ok(match self.likeliest(run, &uses, new, distance)? {
            Some((cause, left)) if left == 0 || !known_matters => Blame::On(cause),
            _ if known_matters || self.is_tangled_only_by(run, &uses, &ignored) => Blame::Known,
            _ => Blame::Nothing,
        })
    }

    /// Whether the requests are as good as one at a time without the conflicts of ignored variables.
    /// Several such races may each keep the outcome wrong, so that no one reversal changes it.
    fn is_tangled_only_by(&mut self, run: &Run, uses: &Uses, ignored: &[Cause]) -> bool {
        if !ignored.iter().any(Cause::is_cycle) || !timeouts(run).is_empty() {
            return false;
        }
        let names = run.names();
        let counts =
            |cell: &&[Use]| !self.is_ignored(&Variable::of_entry(run, &names, cell[0].index).path);
        !Uses::are_tangled(uses.cells().filter(counts).map(<[_]>::iter))
            && self.ignores(run, &ignored[0])
    }

    /// Goes on with `rest`, which is the run without an ignored race.
    fn beside_ignored(
        &mut self,
        run: &Run,
        ignored: &Cause,
        rest: &Run,
        new: &[Cause],
        depth: usize,
    ) -> Result<Blame> {
        self.ignores(run, ignored);
        // One race may lie inside the other, so that no run has it alone.
        let left =
            HashSet::from_iter(every_suspect(rest).iter().map(|it| it.signature(&rest.trace)));
        let is_gone =
            |cause: &&Cause| cause.is_cycle() && !left.contains(&cause.signature(&run.trace));
        let gone = Vec::from_iter(new.iter().filter(is_gone).take(FIRST_FEW).cloned());
        let distance = self.rules.distance(run);
        if let Some((cause, _)) =
            self.likeliest(run, &Uses::of(run), gone, distance)?.filter(|(_, it)| *it < distance)
        {
            return Ok(Blame::On(cause));
        }
        if depth < DEEPEST
            && let Some(breach) = self.breach(rest)?
        {
            self.explain(rest, breach, depth + 1)?;
        }
        Ok(Blame::Known)
    }

    /// The suspect whose reversal brings the outcome nearest to a right one, and how near.
    pub(super) fn likeliest(
        &mut self,
        run: &Run,
        uses: &Uses,
        suspects: Vec<Cause>,
        distance: usize,
    ) -> Result<Option<(Cause, usize)>> {
        let mut best = None::<(Cause, usize)>;
        for cause in suspects.into_iter().take(FIRST_FEW.max(REVERSAL_STEPS / run.work)) {
            let Some(rest) = self.undo(run, uses, &cause)? else { continue };
            let left = self.remoteness(&rest)?;
            if best.as_ref().is_none_or(|(_, best)| left < distance.min(*best)) {
                best = Some((cause, left));
            }
            if left == 0 {
                break;
            }
        }
        Ok(best)
    }

    /// How far a run is from being right.
    fn remoteness(&mut self, run: &Run) -> Result<usize> {
        Ok(if self.rules.breach(run)?.is_none() { 0 } else { self.rules.distance(run).max(1) })
    }

    /// The run without one cause, if that can be had and has another outcome.
    fn undo(&mut self, run: &Run, uses: &Uses, cause: &Cause) -> Result<Option<Run>> {
        let Some((early, late)) = cause.undoing(&run.trace) else { return Ok(None) };
        let (rest, is_reversed) = reverse(self.runner, run, early, late)?;
        self.work += rest.work;
        let is_between_threads = run.request_of(early) == run.request_of(late);
        let matters = (is_reversed || matches!(cause, Cause::SkippedBlock(_)))
            && !self.are_alike(run, &rest)?
            && !(is_between_threads
                && !run.has_crash
                && threads::is_mended_by_reading_again(uses, cause, &rest));
        Ok(matters.then_some(rest))
    }

    /// The suspects that the rules allow for this breach, as a fault or as a warning.
    pub(super) fn suspects(
        &mut self,
        run: &Run,
        uses: &Uses,
        breach: &Breach,
        severity: Severity,
    ) -> Vec<Cause> {
        let mut skips = timeouts(run);
        skips.retain(|&timeout| !self.rules.is_noticed(run, timeout));
        let mut suspects =
            Vec::from_iter(skips.into_iter().take(FIRST_FEW).map(Cause::SkippedBlock));
        if breach.is_fault_by_itself() || severity == Severity::Warning {
            suspects.extend(every_suspect(run));
            return suspects;
        }
        if matches!(breach, Breach::Together) {
            let overlaps =
                overlaps::crossed_updates(uses).into_iter().chain(overlaps::read_backs(uses));
            let mut seen = HashSet::default();
            suspects = overlaps
                .map(Cause::Conflict)
                .filter(|it| seen.insert(it.signature(&run.trace)))
                .collect();
        }
        if run.has_threads() {
            suspects
                .extend(every_suspect(run).into_iter().filter(|it| threads::can_blame(uses, it)));
        }
        suspects
    }

    fn line_up(&mut self, run: &Run, uses: &Uses, breach: &Breach, severity: Severity) -> Lineup {
        let (suspects, weight) = (self.suspects(run, uses, breach, severity), weigh(severity, run));
        let needs_names = !suspects.is_empty() && !self.options.ignore.is_empty();
        let names = if needs_names { run.names() } else { Default::default() };
        let mut lineup = Lineup::default();
        for cause in suspects {
            let spans = cause.spans(&run.trace);
            let is_known = self.findings.iter().any(|known| {
                known.severity <= weight
                    && known.cause.is_of_family(&cause)
                    && spans.iter().any(|it| known.spans.contains(it))
            });
            let is_ignored = needs_names
                && Variable::all_of(run, &names, &cause).iter().any(|it| self.is_ignored(&it.path));
            match (is_ignored, is_known) {
                (true, _) => lineup.ignored.push(cause),
                (_, true) => lineup.known.push(cause),
                _ => lineup.new.push(cause),
            }
        }
        lineup
    }

    /// Drops the suspects that have been cleared in several runs, unless this run needs a cause.
    fn leave_out_the_cleared(
        &mut self,
        run: &Run,
        suspects: &mut Vec<Cause>,
        breach: &Breach,
        severity: Severity,
    ) {
        let weight = weigh(severity, run);
        if breach.is_fault_by_itself() && !self.findings.iter().any(|it| it.severity <= weight) {
            return;
        }
        let signature = |cause: &Cause| cause.signature(&run.trace).wrapping_add(weight as u64);
        for signature in HashSet::from_iter(suspects.iter().map(signature)) {
            *self.sightings.entry(signature).or_default() += 1;
        }
        suspects.retain(|cause| {
            let sightings = self.sightings[&signature(cause)];
            sightings <= TRIES || sightings.is_multiple_of(RETRY_EVERY)
        });
    }
}

/// The conflicts of a run and then its interruptions, those that tell the clearest story first.
pub(super) fn every_suspect(history: &History) -> Vec<Cause> {
    let mut ranked = vec![];
    for instances in conflicts(history).into_values() {
        // Samples come in pairs: an instance, and its whole burst.
        ranked.extend(instances.samples().into_iter().enumerate().map(|(rank, it)| (rank / 2, it)));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.truncate(2 * SUSPECTS);
    // A pair that is part of a stale write has the same reversal, and the longer story is clearer.
    let is_whole =
        |(_, pair): &&(usize, _)| !ranked.iter().any(|(_, other)| other.extends(*pair, history));
    let conflicts = ranked.iter().filter(is_whole).map(|&(_, conflict)| Cause::Conflict(conflict));
    let interruptions = interruptions(history).into_iter().map(Cause::Interruption);
    conflicts.take(SUSPECTS).chain(interruptions.take(SUSPECTS)).collect()
}

/// What is said of a wrong run in which no reversal changes anything.
pub(super) fn last_resort(run: &Run, breach: &Breach) -> Cause {
    let Breach::Failure(Some(crash)) = breach else { return Cause::Overlap };
    let is_its = |index: usize| match crash.victim {
        Victim::Request(request) | Victim::Thread { request, .. } => {
            run.request_of(index) == Some(request)
        }
        Victim::After => false,
    };
    let timeout = timeouts(run).into_iter().rfind(|it| it.was_read.is_none() && is_its(it.wait));
    timeout.map_or(Cause::Overlap, Cause::Timeout)
}
