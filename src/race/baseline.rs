//! The outcomes of running things one at a time, which every other outcome is held against.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::outcome::Outcome;
use super::run::{Ending, Result, Run, Runner};
use super::turn::{Turn, is_sleeping};
use crate::concurrency::simulation::{Status, Wait};

/// When a request's threads run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// Each to its end, sleeps included, where it is started.
    AtStart,
    /// The same, where it is joined.
    AtJoin,
    /// Side by side, with sleeps taking the time they say.
    Together,
}

#[derive(Default)]
pub struct Baseline {
    /// One outcome for each order of the requests.
    expected: IndexMap<u64, Outcome>,
    /// Those, and the outcomes of the same orders with the threads run in other ways.
    whole_requests: foldhash::HashSet<u64>,
}

/// Runs whole requests in the given order.
pub fn in_order(runner: Runner, order: &[usize], threads: Threads) -> Result<Run> {
    runner.run(&mut |turn: &Turn| {
        let live = |request| {
            let tasks = turn.world.live.iter().copied();
            tasks.filter(move |&task| turn.requests[task] == Some(request))
        };
        let request = order.iter().copied().find(|&request| live(request).next().is_some())?;
        match threads {
            Threads::AtStart => whoever_holds_up(turn, live(request).next_back()?),
            Threads::AtJoin => whoever_holds_up(turn, live(request).next()?),
            Threads::Together => turn.usual_among(|task| turn.requests[task] == Some(request)),
        }
    })
}

/// The task itself or the one that it joins, unless that needs a lock from one that is held back.
fn whoever_holds_up(turn: &Turn, task: usize) -> Option<usize> {
    let world = turn.world;
    let joined = |&task: &usize| match world.lanes[task].status {
        Status::Parked { reason: Wait::Join(other), .. } => Some(other),
        _ => None,
    };
    let last = std::iter::successors(Some(task), joined).take(world.live.len()).last()?;
    (world.is_ready(last) || is_sleeping(world, last)).then_some(last)
}

/// Every order of `0..count`, starting with the ascending one.
fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |shorter, newest| {
        let with_newest = |order: &Vec<usize>, at| [&order[..at], &[newest], &order[at..]].concat();
        shorter
            .iter()
            .flat_map(|order| (0..=newest).rev().map(move |at| with_newest(order, at)))
            .collect()
    })
}

impl Baseline {
    /// Runs every order of the requests. `each` gets the order and its runs, the plainest first.
    pub fn take(
        runner: Runner,
        mut each: impl FnMut(&[usize], Vec<Run>) -> Result<()>,
    ) -> Result<Self> {
        let runs_of = |order: &Vec<usize>| {
            let together = in_order(runner, order, Threads::Together)?;
            let mut runs = vec![];
            if together.has_threads() && together.ending == Ending::Finished {
                let runner = Runner {
                    step_limit: runner.step_limit.min(2 * together.work + 10_000),
                    ..runner
                };
                for threads in [Threads::AtStart, Threads::AtJoin] {
                    runs.push(in_order(runner, order, threads)?);
                }
                runs.retain(|run| run.ending == Ending::Finished);
            }
            runs.push(together);
            Ok(runs)
        };
        let mut baseline = Self::default();
        for orders in orders(runner.program.requests()).chunks(8) {
            let all: Vec<Result<Vec<Run>>> = orders.par_iter().map(runs_of).collect();
            for (order, runs) in orders.iter().zip(all) {
                let runs = runs?;
                baseline.add(&runs);
                each(order, runs)?;
            }
        }
        Ok(baseline)
    }

    fn add(&mut self, runs: &[Run]) {
        self.whole_requests.extend(runs.iter().map(|run| run.outcome().fingerprint));
        if let Some(best) = runs.iter().min_by_key(|run| run.results.failures.len()) {
            self.expected.insert(best.outcome().fingerprint, best.outcome().clone());
        }
    }

    pub fn expects(&self, outcome: &Outcome) -> bool {
        self.expected.contains_key(&outcome.fingerprint)
    }

    /// Whether requests that do not overlap can give this, by the timing of their threads or not.
    pub fn needs_no_overlap(&self, outcome: &Outcome) -> bool {
        self.whole_requests.contains(&outcome.fingerprint)
    }

    /// The expected outcome that is most like this one, and how far off it is.
    pub fn nearest(&self, outcome: &Outcome) -> (usize, &Outcome) {
        let exact = self.expected.get(&outcome.fingerprint).map(|same| (0, same));
        let measured =
            self.expected.values().map(|expected| (outcome.distance(expected), expected));
        exact.or_else(|| measured.min_by_key(|pair| pair.0)).expect("there is at least one order")
    }
}
