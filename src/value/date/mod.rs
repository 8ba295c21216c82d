//! Dates. They are instants, shown in the system's time zone.

mod parse;
mod zone;

use std::cell::RefCell;
use std::fmt;

use jiff::civil::{self, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use crate::recent::Recent;

pub use zone::{find_zone, time_zone, unknown_zone};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

pub const DAY_MILLIS: i64 = 86_400_000;

/// As a number, a date counts the days since this one. A time without a date falls on it.
pub const DAY_ZERO: civil::Date = civil::date(1899, 12, 30);

const EPOCH: DateTime = civil::date(1970, 1, 1).at(0, 0, 0, 0);

/// From the year 1 to a day after 9999. A `Timestamp` ends just short of 9999-12-31, which
/// applications like to use for "never".
const RANGE: std::ops::Range<i64> = -719_163 * DAY_MILLIS..2_932_898 * DAY_MILLIS;

/// Milliseconds since 1970, with a [`Form`] in the two lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(i64);

/// Which ODBC literal a date turns into as text.
#[derive(Clone, Copy)]
pub enum Form {
    Timestamp,
    Day,
    Time,
}

/// A year from 0 to 99 is short for one from 1930 to 2029.
pub fn full_year(year: i64) -> i64 {
    match year {
        0..30 => year + 2000,
        30..100 => year + 1900,
        _ => year,
    }
}

impl Date {
    pub fn now() -> Self {
        Self((crate::concurrency::now().as_millis() as i64) << 2)
    }

    pub fn from_millis(millis: i64) -> Option<Self> {
        RANGE.contains(&millis).then_some(Self(millis << 2))
    }

    pub fn from_civil(civil: DateTime) -> Option<Self> {
        Self::from_civil_in(civil, time_zone())
    }

    /// Like Java, this reads a time that the clocks passed twice as the later one.
    pub fn from_civil_in(civil: DateTime, zone: &TimeZone) -> Option<Self> {
        let offset = match zone.to_ambiguous_timestamp(civil).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Gap { before, .. } => before,
            AmbiguousOffset::Fold { after, .. } => after,
        };
        Self::from_millis(civil.duration_since(EPOCH).as_millis() as i64 - offset_millis(offset))
    }

    pub fn from_days(days: f64) -> Option<Self> {
        let since = SignedDuration::from_millis((days * DAY_MILLIS as f64).round() as i64);
        Self::from_civil(DateTime::from(DAY_ZERO).checked_add(since).ok()?)
    }

    /// Reads a date in one of the forms that CFML accepts wherever it needs one.
    pub fn parse(text: &str) -> Option<Self> {
        parse::parse(text, None)
    }

    /// The same, with the zone to assume if the text names none.
    pub fn parse_in(text: &str, zone: &TimeZone) -> Option<Self> {
        parse::parse(text, Some(zone))
    }

    pub fn shown_as(self, form: Form) -> Self {
        Self(self.millis() << 2 | form as i64)
    }

    pub fn millis(self) -> i64 {
        self.0 >> 2
    }

    /// The nearest instant that a `Timestamp` can hold.
    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.millis()).unwrap_or(Timestamp::MAX)
    }

    pub fn civil(self) -> DateTime {
        self.civil_in(time_zone())
    }

    #[inline]
    pub fn civil_in(self, zone: &TimeZone) -> DateTime {
        thread_local! {
            /// In the system's zone. A page that asks for one part of a date soon asks for another.
            static LATEST: RefCell<Recent<(Date, DateTime), 1>> =
                const { RefCell::new(Recent::new()) };
        }
        if !std::ptr::eq(zone, time_zone()) {
            return self.work_out_civil(zone);
        }
        let work_out = || (self, self.work_out_civil(zone));
        LATEST.with_borrow_mut(|latest| latest.find_or_add(|(date, _)| *date == self, work_out).1)
    }

    fn work_out_civil(self, zone: &TimeZone) -> DateTime {
        match Timestamp::from_millisecond(self.millis()) {
            Ok(timestamp) => zone.to_datetime(timestamp),
            Err(_) => EPOCH.saturating_add(SignedDuration::from_millis(self.local_millis(zone))),
        }
    }

    /// Milliseconds since 1970 by the zone's wall clock.
    pub fn local_millis(self, zone: &TimeZone) -> i64 {
        self.millis() + offset_millis(zone.to_offset(self.timestamp()))
    }

    /// Formats it in the system's zone, with the directives of [`jiff::fmt::strtime`].
    pub fn strftime(self, format: &str) -> String {
        let mut fields = BrokenDownTime::from(self.civil());
        fields.set_offset(Some(time_zone().to_offset(self.timestamp())));
        fields.to_string(format).unwrap_or_default()
    }

    pub fn days(self) -> f64 {
        let zero = EPOCH.date().duration_until(DAY_ZERO).as_millis() as i64;
        (self.local_millis(time_zone()) - zero) as f64 / DAY_MILLIS as f64
    }
}

fn offset_millis(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * 1000
}

impl From<Timestamp> for Date {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond().max(RANGE.start) << 2)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let literals = ["{ts '%Y-%m-%d %H:%M:%S'}", "{d '%Y-%m-%d'}", "{t '%H:%M:%S'}"];
        self.civil().strftime(literals[(self.0 & 3) as usize]).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipped_and_repeated_times_are_read_as_standard_time() {
        let paris = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let utc_hour = |text| Date::parse_in(text, &paris).unwrap().civil_in(&TimeZone::UTC).hour();
        assert_eq!(utc_hour("2021-03-28 02:30"), 1);
        assert_eq!(utc_hour("2021-10-31 02:30"), 1);
    }

    #[test]
    fn the_first_and_last_days_survive_in_every_zone() {
        for hours in [-12, 0, 14] {
            let zone = Offset::constant(hours).to_time_zone();
            for civil in [civil::date(1, 1, 1).into(), civil::date(9999, 12, 31).at(23, 59, 59, 0)]
            {
                assert_eq!(Date::from_civil_in(civil, &zone).unwrap().civil_in(&zone), civil);
            }
        }
    }
}
