//! Random schedules, for the faults that lie deeper than the systematic search reaches.

use fastrand::Rng;
use foldhash::HashSet;

use crate::diagnostic::Span;
use crate::race::turn::{Chooser, Turn};

/// Probabilistic concurrency testing (Burckhardt et al., 2010): tasks get random priorities, and at a
/// few random points the running one drops to the bottom. Only racy steps count as points, and a task
/// that waits or spins drops too, so that it cannot keep the others from running.
///
/// With a point at every few steps, this is a random walk.
pub struct Priorities<'a> {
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
    pub fn new(seed: u64, racy: &'a HashSet<Span>, length: u32) -> Self {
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
