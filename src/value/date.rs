//! Dates. They are instants, shown in the system's time zone.

use std::fmt;
use std::sync::LazyLock;

use jiff::civil::{self, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

const DAY_MILLIS: f64 = 86_400_000.0;

/// As a number, a date counts the days since this one.
const DAY_ZERO: DateTime = civil::date(1899, 12, 30).at(0, 0, 0, 0);

pub fn time_zone() -> TimeZone {
    static SYSTEM: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);
    SYSTEM.clone()
}

/// Milliseconds since 1970, within the range of a [`Timestamp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(i64);

impl Date {
    pub fn now() -> Self {
        Self(crate::concurrency::now().as_millis() as i64)
    }

    pub fn from_millis(millis: i64) -> Option<Self> {
        Timestamp::from_millisecond(millis).ok().map(Self::from)
    }

    pub fn from_civil(civil: DateTime) -> Option<Self> {
        time_zone().to_timestamp(civil).ok().map(Self::from)
    }

    pub fn from_days(days: f64) -> Option<Self> {
        let since = SignedDuration::from_millis((days * DAY_MILLIS).round() as i64);
        Self::from_civil(DAY_ZERO.checked_add(since).ok()?)
    }

    /// Reads a date in one of the forms that CFML accepts wherever it needs one.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text =
            text.strip_prefix("{ts '").and_then(|rest| rest.strip_suffix("'}")).unwrap_or(text);
        text.parse::<Timestamp>()
            .ok()
            .map(Self::from)
            .or_else(|| Self::from_civil(text.parse().ok()?))
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }

    pub fn zoned(self) -> ZonedDateTime {
        self.timestamp().to_zoned_datetime(time_zone())
    }

    pub fn civil(self) -> DateTime {
        time_zone().to_datetime(self.timestamp())
    }

    pub fn days(self) -> f64 {
        self.civil().duration_since(DAY_ZERO).as_millis() as f64 / DAY_MILLIS
    }
}

impl From<Timestamp> for Date {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.civil().strftime("{ts '%Y-%m-%d %H:%M:%S'}").fmt(f)
    }
}
