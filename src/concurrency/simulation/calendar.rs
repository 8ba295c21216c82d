//! The date that CFML reads in a simulation.

use std::time::Duration;

use super::world::World;
use crate::concurrency::clock::Ticks;

/// Noon UTC on 15 January 2025, when every simulation begins.
pub const EPOCH: Duration = Duration::from_secs(1_736_942_400);

/// A task that reads the date more often than this is taken to be waiting for it to change.
const STEADY_READS: u64 = 100;
const STEADY_READS_WHEN_FROZEN: u64 = 10_000;

/// How the date that CFML reads moves on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Calendar {
    /// With the clock that waits are measured by.
    #[default]
    Shared,
    /// For each task, by its own waits and those of the tasks it joins, whatever the schedule.
    PerTask,
    /// It stands still, however long a task waits.
    Frozen,
}

impl World {
    pub(in crate::concurrency) fn date(&self) -> Duration {
        let elapsed = match self.settings.calendar {
            Calendar::Shared => self.ticks,
            Calendar::PerTask | Calendar::Frozen => self.lanes[self.current].elapsed,
        };
        EPOCH + Duration::from_nanos(elapsed)
    }

    /// The date, which moves ever faster for a task that keeps reading it, up to a millisecond a read.
    pub(in crate::concurrency) fn read_date(&mut self) -> Duration {
        let frozen = self.settings.calendar == Calendar::Frozen;
        let steady = if frozen { STEADY_READS_WHEN_FROZEN } else { STEADY_READS };
        let lane = self.running();
        lane.date_reads += 1;
        let creep = lane.date_reads.saturating_sub(steady).min(1_000) * 1_000;
        lane.elapsed = lane.elapsed.saturating_add(creep);
        if self.settings.calendar == Calendar::Shared {
            self.ticks = self.ticks.saturating_add(creep);
        }
        self.date()
    }

    /// Moves the running task's own date on by a wait that ran out.
    pub(super) fn waited(&mut self, ticks: Ticks) {
        if self.settings.calendar != Calendar::Frozen {
            self.running().elapsed = self.running().elapsed.saturating_add(ticks);
        }
    }
}
