//! Where a moment lies from left to right.
//!
//! A sleep is millions of times as long as a step, so on an even scale the steps would all fall on one
//! spot. Part of the width is therefore shared out by time, and the rest by steps.

use super::chronicle::{Chronicle, duration};

const SHARE_OF_TIME: f64 = 0.65;

/// As many intervals as leave room for their labels on a phone.
const INTERVALS: f64 = 5.0;

pub struct Axis<'a> {
    chronicle: &'a Chronicle<'a>,
    /// Those that it covers.
    pub steps: &'a [usize],
    /// The time of the last step.
    length: u64,
    /// Where that step lies.
    pub width: f64,
}

impl<'a> Axis<'a> {
    pub fn new(chronicle: &'a Chronicle, steps: &'a [usize], width: f64) -> Self {
        let length = steps.last().map_or(0, |&last| chronicle.time(last));
        Self { chronicle, steps, length, width }
    }

    /// An entry's place, in percent.
    pub fn place(&self, index: usize) -> f64 {
        self.blend(self.chronicle.time(index), self.chronicle.rank(index))
    }

    /// Round times, each with its place.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let intervals = (INTERVALS * self.width / 100.0).ceil() as u64;
        let round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let mut round = round.filter(|&interval| self.length / interval < intervals);
        let interval = round.next().unwrap_or(u64::MAX);
        let tick = |time: u64| {
            let rank = self.steps.partition_point(|&step| self.chronicle.time(step) < time);
            (self.blend(time, rank), duration(time))
        };
        (0..=self.length / interval).map(|count| tick(count * interval)).collect()
    }

    fn blend(&self, time: u64, rank: usize) -> f64 {
        let by_time = time as f64 / self.length.max(1) as f64;
        let by_steps = rank as f64 / (self.steps.len().max(2) - 1) as f64;
        self.width * (SHARE_OF_TIME * by_time + (1.0 - SHARE_OF_TIME) * by_steps).min(1.0)
    }
}
