//! Timespans. Nearly everything reads one as a number of days, but a timeout must tell it from a
//! number of seconds.

use std::fmt;
use std::time::Duration;

use super::date::DAY_MILLIS;

/// Milliseconds in a day, an hour, a minute, a second and a millisecond.
const UNITS: [i64; 5] = [DAY_MILLIS, 3_600_000, 60_000, 1000, 1];

/// A number of milliseconds, which may be negative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Timespan(i64);

impl Timespan {
    /// From days, hours, minutes, seconds and milliseconds.
    pub fn from_parts(parts: [i32; 5]) -> Self {
        Self(parts.into_iter().zip(UNITS).map(|(part, unit)| i64::from(part) * unit).sum())
    }

    pub fn from_days(days: f64) -> Self {
        Self((days * DAY_MILLIS as f64).round() as i64)
    }

    /// Reads days, hours, minutes and seconds, as in `0,1,30,0`.
    pub fn parse(list: &str) -> Option<Self> {
        let mut parts = list.split(',').map(|part| part.trim().parse().ok());
        let mut next = || parts.next().flatten();
        let span = Self::from_parts([next()?, next()?, next()?, next()?, 0]);
        parts.next().is_none().then_some(span)
    }

    /// The whole days, and what is left in each smaller unit.
    pub fn parts(self) -> [i64; 5] {
        let mut left = self.0;
        UNITS.map(|unit| {
            let part = left / unit;
            left %= unit;
            part
        })
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    pub fn days(self) -> f64 {
        self.0 as f64 / DAY_MILLIS as f64
    }

    /// Zero if it is negative.
    pub fn duration(self) -> Duration {
        Duration::from_millis(self.0.try_into().unwrap_or(0))
    }
}

impl From<Duration> for Timespan {
    fn from(duration: Duration) -> Self {
        Self(duration.as_millis().try_into().unwrap_or(i64::MAX))
    }
}

/// The call that makes it, as a dump shows it. Its text in CFML is its number of days.
impl fmt::Display for Timespan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [days, hours, minutes, seconds, millis] = self.parts();
        write!(f, "createTimeSpan({days},{hours},{minutes},{seconds}")?;
        if millis != 0 {
            write!(f, ",{millis}")?;
        }
        f.write_str(")")
    }
}
