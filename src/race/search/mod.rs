//! The search for a schedule that goes wrong: systematic first, and at random if that does not end.
//!
//! Schedules run in batches on all cores, and are then looked at in order. The budget counts steps. So
//! neither the number of cores nor their speed changes the verdict.

mod frontier;
mod random;
mod state;

use foldhash::HashSet;
use rayon::prelude::*;

use self::frontier::{Frontier, survey};
use self::random::Priorities;
use super::analysis::{Cells, Site, racy_sites, unguarded_sites};
use super::baseline::Baseline;
use super::judge::{Judge, is_suspicious};
use super::run::{Ending, Result, Run, Runner};
use crate::concurrency::simulation::mix;
use crate::diagnostic::Span;

/// The steps that a search may take: about a second's worth.
const BUDGET: usize = 5_000_000;

/// However long a run is, the budget allows for this many.
const FEWEST_SCHEDULES: usize = 24;

/// How much of the budget the systematic search may use.
const SYSTEMATIC_SHARE: f64 = 0.7;

/// How much more of it goes into looking for other faults, each time that one is found.
const AFTER_A_FAULT: f64 = 0.05;

/// About how many steps a batch takes.
const BATCH_STEPS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Progress {
    pub schedules: usize,
    /// The share of the budget that is spent.
    pub spent: f64,
}

/// How many of all possible schedules a search has covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Exhaustive,
    /// A larger budget would try more.
    Partial,
    /// The search came to an end, but some schedule could not be run to its own.
    CutShort,
    /// The search came to an end, but a real database would allow more schedules.
    CoarseLocks,
}

pub struct Search<'a> {
    runner: Runner<'a>,
    baseline: &'a Baseline,
    pub judge: Judge<'a>,
    /// A budget in schedules, instead of steps.
    most_schedules: Option<usize>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    racy: HashSet<Site>,
    /// The position of each step of an ordinary run.
    typical: Vec<Span>,
    typical_work: usize,
    /// The share of the budget at which the search ends.
    end: f64,
    work: usize,
    pub schedules: usize,
    /// Whether some schedule could not be run to its end.
    cut_short: bool,
    /// Every outcome that has been seen without a deadlock.
    #[cfg(test)]
    pub outcomes: std::collections::BTreeSet<u64>,
}

/// What a worker hands back of a run.
struct Digest {
    new_sites: Vec<Site>,
    work: usize,
    ending: Ending,
    suspicious: Option<Run>,
    #[cfg(test)]
    outcome: Option<u64>,
}

impl<'a> Search<'a> {
    pub fn new(
        runner: Runner<'a>,
        baseline: &'a Baseline,
        judge: Judge<'a>,
        most_schedules: Option<usize>,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        Self {
            runner,
            baseline,
            judge,
            most_schedules,
            on_progress,
            racy: HashSet::default(),
            typical: vec![],
            typical_work: 1,
            end: 1.0,
            work: 0,
            schedules: 0,
            cut_short: false,
            #[cfg(test)]
            outcomes: Default::default(),
        }
    }

    /// Starts from some one-at-a-time runs.
    pub fn run(&mut self, known: Vec<Run>) -> Result<Coverage> {
        if let Some(longest) = known.iter().max_by_key(|run| run.work) {
            self.typical = longest.steps.iter().map(|step| step.span).collect();
            self.typical_work = longest.work;
        }
        for run in known {
            self.racy.extend(unguarded_sites(&run));
            self.absorb(self.digest(run))?;
        }
        if self.systematically()? {
            return Ok(if self.cut_short { Coverage::CutShort } else { Coverage::Exhaustive });
        }
        self.at_random()?;
        Ok(Coverage::Partial)
    }

    /// The share of the budget that is used up.
    fn spent(&self) -> f64 {
        let budget = BUDGET.max(FEWEST_SCHEDULES * self.typical_work);
        match self.most_schedules {
            Some(most) => self.schedules as f64 / most as f64,
            None => (self.work + self.judge.work) as f64 / budget as f64,
        }
    }

    fn batch_size(&self) -> usize {
        let left = self.most_schedules.map_or(usize::MAX, |most| most - self.schedules);
        // Early runs reveal the racy sites, and what is run beside them is wasted.
        (BATCH_STEPS / self.typical_work).min(self.schedules).clamp(4, 64).min(left)
    }

    fn digest(&self, run: Run) -> Digest {
        let sites = racy_sites(&run, &Cells::contended(&run));
        Digest {
            new_sites: sites.difference(&self.racy).copied().collect(),
            work: run.work,
            ending: run.ending,
            #[cfg(test)]
            outcome: super::analysis::deadlock(&run.trace)
                .is_none()
                .then_some(run.outcome().fingerprint),
            suspicious: is_suspicious(&run, self.baseline).then_some(run),
        }
    }

    fn absorb(&mut self, digest: Digest) -> Result<()> {
        #[cfg(test)]
        self.outcomes.extend(digest.outcome);
        self.racy.extend(digest.new_sites);
        self.work += digest.work;
        self.cut_short |= digest.ending != Ending::Finished;
        let faults = self.judge.findings.len();
        let can_afford = self.most_schedules.is_some() || self.spent() < self.end + AFTER_A_FAULT;
        if let Some(run) = digest.suspicious.filter(|_| can_afford) {
            self.judge.examine(run)?;
        }
        if self.judge.findings.len() > faults && self.most_schedules.is_none() {
            self.end = (self.spent() + AFTER_A_FAULT).min(1.0);
        }
        Ok(())
    }

    fn count(&mut self, schedules: usize) {
        self.schedules += schedules;
        (self.on_progress)(Progress { schedules: self.schedules, spent: self.spent() / self.end });
    }

    /// Returns whether it came to an end with nothing left out.
    fn systematically(&mut self) -> Result<bool> {
        let mut frontier = Frontier::default();
        while self.spent() < self.end.min(SYSTEMATIC_SHARE) {
            let batch: Vec<_> =
                std::iter::from_fn(|| frontier.pop()).take(self.batch_size()).collect();
            if batch.is_empty() {
                return Ok(frontier.is_whole());
            }
            let results = batch.par_iter().map(|(schedule, _)| {
                let run = self.runner.follow(schedule)?;
                Ok((survey(&run, &self.racy), self.digest(run)))
            });
            let results: Vec<Result<_>> = results.collect();
            self.count(batch.len());
            let known_sites = self.racy.len();
            for ((schedule, cost), result) in batch.into_iter().zip(results) {
                let (survey, digest) = result?;
                frontier.extend(schedule, cost, survey);
                self.absorb(digest)?;
            }
            if self.racy.len() > known_sites {
                frontier = Frontier::default();
            }
        }
        Ok(false)
    }

    fn at_random(&mut self) -> Result<()> {
        let mut racy = HashSet::default();
        while self.spent() < self.end {
            racy.extend(self.racy.iter().map(|site| site.span));
            let length = self.typical.iter().filter(|span| racy.contains(span)).count() as u32;
            let numbers = self.schedules..self.schedules + self.batch_size();
            let digests = numbers.into_par_iter().map(|number| {
                let seed = mix(self.runner.settings.seed, number as u64);
                Ok(self.digest(self.runner.run(&mut Priorities::new(seed, &racy, length))?))
            });
            let digests: Vec<Result<_>> = digests.collect();
            self.count(digests.len());
            digests.into_iter().try_for_each(|digest| self.absorb(digest?))?;
        }
        Ok(())
    }
}
