//! The strategy of `run --seed`: it switches as a busy machine might, as one seed decides.

use fastrand::Rng;

use super::{Settings, Strategy, World, simulate};

/// The most steps that a task takes before another may be chosen.
const LONGEST_BURST: usize = 24;

/// Runs tasks in short bursts, in random order. Sleeps and timeouts take the time they say.
pub struct Seeded {
    random: Rng,
    burst: usize,
}

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), burst: 0 }
    }
}

impl Strategy for Seeded {
    fn choose(&mut self, world: &World) -> Option<usize> {
        if self.burst > 0 && world.is_ready(world.current) {
            self.burst -= 1;
            return Some(world.current);
        }
        self.burst = self.random.u32(..LONGEST_BURST as u32) as usize;
        let mut due = world.live.iter().copied().filter(|&lane| world.is_due(lane));
        match due.clone().count() {
            0 => world.first_alarm(),
            count => due.nth(self.random.u32(..count as u32) as usize),
        }
    }
}

/// Runs `job` and all the tasks it starts on simulated threads. The same seed gives the same run.
pub fn simulate_seeded<R>(seed: u64, job: impl FnOnce() -> R) -> R {
    simulate(Settings { seed, ..Settings::default() }, &mut Seeded::new(seed), job).result
}
