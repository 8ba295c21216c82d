//! The search for a schedule that goes wrong. Three explorers take turns:
//!
//! | Explorer | What it is good at |
//! |---|---|
//! | `proof` | Trying every schedule that can differ, which is how a search is exhaustive |
//! | `directed` | Reaching each place where tasks meet, however many steps lie before it |
//! | `random` | Faults that need several switches, or many tasks |
//!
//! They share nothing, so they run side by side, and their runs are then judged in a fixed order. The
//! budget only says where that sequence is cut off. So a larger one never loses a fault, and neither
//! the number of cores nor their speed changes the verdict.

mod directed;
mod proof;
mod random;

use rayon::prelude::*;

use self::directed::Directed;
use self::proof::Proof;
use self::random::Random;
use super::judge::Judge;
use super::run::{Ending, Run, Runner};
use super::{OnProgress, Result};

/// The steps that a search may take: about a second's worth.
const BUDGET: usize = 6_000_000;

/// However long a run is, the budget allows for this many.
const FEWEST_SCHEDULES: usize = 24;

/// How many more steps go into looking for other faults, each time that one is found.
const AFTER_A_FAULT: usize = 200_000;

/// About how many steps an explorer takes in one turn, and the most runs.
const TURN_STEPS: usize = 20_000;
const TURN_RUNS: usize = 32;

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
    /// The search came to an end, but a real database would allow more schedules.
    CoarseLocks,
}

trait Explorer: Send {
    /// Runs its next schedule, if it has one.
    fn explore(&mut self, runner: Runner) -> Result<Option<Run>>;
}

pub struct Search<'a> {
    runner: Runner<'a>,
    pub judge: Judge<'a>,
    /// A budget in schedules, instead of steps.
    most_schedules: Option<usize>,
    on_progress: OnProgress<'a>,
    /// The steps at which the search ends, and those taken so far.
    budget: usize,
    work: usize,
    pub schedules: usize,
    /// Every outcome that has been seen without a deadlock.
    #[cfg(test)]
    pub outcomes: std::collections::BTreeSet<u64>,
}

/// What is kept of a run until it is judged.
struct Digest {
    work: usize,
    suspicious: Option<Run>,
    #[cfg(test)]
    outcome: Option<u64>,
}

impl<'a> Search<'a> {
    pub fn new(
        runner: Runner<'a>,
        judge: Judge<'a>,
        most_schedules: Option<usize>,
        on_progress: OnProgress<'a>,
    ) -> Self {
        Self {
            runner,
            judge,
            most_schedules,
            on_progress,
            budget: BUDGET,
            work: 0,
            schedules: 1,
            #[cfg(test)]
            outcomes: Default::default(),
        }
    }

    /// Starts from some one-at-a-time runs.
    pub fn run(&mut self, known: Vec<Run>) -> Result<Coverage> {
        let typical = known.iter().map(|run| run.work).max().unwrap_or(1);
        self.budget = BUDGET.max(FEWEST_SCHEDULES * typical) + self.judge.work();
        let (mut proof, mut directed) =
            (Proof::after(&known[0]), Directed::new(self.runner.settings.seed, &known[0]));
        let mut random = Random::new(self.runner.settings.seed, &known[0]);
        for run in known {
            directed.learn(&run);
            self.absorb(self.digest(run))?;
        }
        while !proof.is_complete() && self.spent() < 1.0 {
            // Most searches end within a few schedules, and what is run beside those is wasted.
            let turn = (TURN_STEPS / typical).min(self.schedules / 4).clamp(1, TURN_RUNS);
            let proof_turn = if proof.is_within_reach() { 2 * turn } else { turn / 2 };
            let (first, rest) = if self.schedules < 4 { (1, 0) } else { (proof_turn.max(1), turn) };
            let turns: [(&mut dyn Explorer, _); _] =
                [(&mut proof, first), (&mut directed, turn), (&mut random, rest)];
            let digests: Vec<_> = turns
                .into_par_iter()
                .map(|(explorer, runs)| self.take_turn(explorer, runs))
                .collect();
            for (position, digest) in digests
                .into_iter()
                .enumerate()
                .flat_map(|(it, all)| all.into_iter().map(move |one| (it, one)))
            {
                if self.spent() >= 1.0 {
                    return Ok(if position > 0 && proof.is_complete() {
                        Coverage::Exhaustive
                    } else {
                        Coverage::Partial
                    });
                }
                self.schedules += 1;
                self.absorb(digest?)?;
            }
            (self.on_progress)(Progress { schedules: self.schedules, spent: self.spent() });
        }
        Ok(if proof.is_complete() { Coverage::Exhaustive } else { Coverage::Partial })
    }

    fn take_turn(&self, explorer: &mut dyn Explorer, runs: usize) -> Vec<Result<Digest>> {
        let mut digests = vec![];
        for run in std::iter::from_fn(|| explorer.explore(self.runner).transpose()).take(runs) {
            digests.push(run.map(|run| self.digest(run)));
            if digests.last().is_some_and(Result::is_err) {
                break;
            }
        }
        digests
    }

    /// The share of the budget that is used up.
    fn spent(&self) -> f64 {
        match self.most_schedules {
            Some(most) => self.schedules as f64 / most as f64,
            None => (self.work + self.judge.work()) as f64 / self.budget as f64,
        }
    }

    fn digest(&self, run: Run) -> Digest {
        Digest {
            work: run.work,
            #[cfg(test)]
            outcome: sound_outcome(&run),
            suspicious: (run.ending != Ending::Dropped && self.judge.is_suspicious(&run))
                .then_some(run),
        }
    }

    fn absorb(&mut self, digest: Digest) -> Result<()> {
        #[cfg(test)]
        self.outcomes.extend(digest.outcome);
        self.work += digest.work;
        let faults = self.judge.faults();
        digest.suspicious.map_or(Ok(()), |run| self.judge.examine(run))?;
        if self.judge.faults() > faults {
            self.budget = self.work + self.judge.work() + AFTER_A_FAULT;
        }
        Ok(())
    }
}

#[cfg(test)]
fn sound_outcome(run: &Run) -> Option<u64> {
    let is_sound =
        run.ending == Ending::Finished && super::analysis::deadlock(&run.trace).is_none();
    is_sound.then_some(run.outcome.fingerprint)
}

#[cfg(test)]
pub fn outcomes_of_proof(runner: Runner) -> std::collections::BTreeSet<u64> {
    let first = runner.follow(&[]).unwrap();
    let mut proof = Proof::after(&first);
    let rest = std::iter::from_fn(|| proof.explore(runner).unwrap());
    rest.chain([first]).filter_map(|run| sound_outcome(&run)).collect()
}
