//! Random schedules, for the faults that lie deeper than the other explorers reach.

use fastrand::Rng;
use foldhash::HashSet;

use super::Explorer;
use crate::diagnostic::Span;
use crate::race::Result;
use crate::race::run::{Run, Runner};
use crate::race::turn::{Chooser, Turn};

pub struct Random {
    random: Rng,
    /// The places in the source at which tasks have met.
    racy: HashSet<Span>,
    /// How often they met in the last run.
    length: u32,
}

impl Random {
    pub fn new(seed: u64, first: &Run) -> Self {
        let mut explorer =
            Self { random: Rng::with_seed(!seed), racy: HashSet::default(), length: 0 };
        explorer.learn(first);
        explorer
    }

    fn learn(&mut self, run: &Run) {
        let spans = run.meetings().map(|(_, entry)| entry.span).filter(|span| span.is_in_source());
        self.length = spans.map(|span| self.racy.insert(span)).count() as u32;
    }
}

impl Explorer for Random {
    fn explore(&mut self, runner: Runner) -> Result<Option<Run>> {
        let run = runner.run(&mut Priorities::new(self.random.u64(..), &self.racy, self.length))?;
        self.learn(&run);
        Ok(Some(run))
    }
}

/// Probabilistic concurrency testing (Burckhardt et al., 2010): tasks get random priorities, and at a
/// few random points the running one drops to the bottom. Only racy steps count as points, and a task
/// that waits or spins drops too, so that it cannot keep the others from running.
///
/// With a point at every few steps, this is a random walk.
struct Priorities<'a> {
    racy: &'a HashSet<Span>,
    random: Rng,
    priorities: Vec<i64>,
    bottom: i64,
    /// One racy step in this many is a point.
    odds: u32,
    is_walk: bool,
}

impl<'a> Priorities<'a> {
    /// `length` is about how many racy steps a run takes.
    fn new(seed: u64, racy: &'a HashSet<Span>, length: u32) -> Self {
        let mut random = Rng::with_seed(seed);
        let is_walk = random.u32(..4) == 0;
        let odds = if is_walk { random.u32(2..8) } else { length / random.u32(1..=4) };
        Self { racy, random, priorities: vec![], bottom: 0, odds: odds.max(2), is_walk }
    }
}

impl Chooser for Priorities<'_> {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        let (world, current) = (turn.world, turn.world.current);
        self.priorities.resize_with(world.lanes.len(), || self.random.u32(..).into());
        let is_point =
            self.racy.contains(&world.lanes[current].span) && self.random.u32(..self.odds) == 0;
        if is_point && self.is_walk {
            self.priorities.clear();
            return Some(turn.options[self.random.u32(..turn.options.len() as u32) as usize]);
        }
        if is_point || turn.relief.is_some() || (!world.is_ready(current) && self.random.bool()) {
            self.bottom -= 1;
            self.priorities[current] = self.bottom;
        } else if self.is_walk && world.is_ready(current) {
            return Some(current);
        }
        turn.options.iter().copied().max_by_key(|&task| self.priorities[task])
    }
}
