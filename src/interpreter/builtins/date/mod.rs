//! Dates and times: making them, and taking them apart.

pub(super) mod arithmetic;
pub(super) mod format;
mod mask;

use std::borrow::Cow;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::tz::TimeZone;

use super::{Builtin, Receiver, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::date::{DAY_ZERO, Form, find_zone, full_year, time_zone};
use crate::value::{Date, Error, Result, Struct, Timespan, Value};

/// Declares a function, and the member of the same name, that gives one number about a date.
macro_rules! part {
    ($name:literal, $part:expr) => {
        builtin($name, &["date"], &["timezone"], |_, args| {
            Ok(i32::from(($part)(civil(args, 0, 1)?)).into())
        })
        .members(&[Receiver::Date.member($name)])
    };
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("now", &[], &[], |_, _| Ok(Date::now().into())),
    builtin("nowServer", &[], &[], |_, _| Ok(Date::now().into())),
    builtin("createDate", &["year"], &["month|months", "day|days", "timezone"], |_, args| {
        create(day(args)?, SignedDuration::ZERO, &*zone(args, 3)?).map(Value::from)
    }),
    builtin(
        "createDateTime",
        &["year|years"],
        &["month|months", "day|days", "hour|hours", MINUTE, SECOND, MILLISECOND, "timezone"],
        |_, args| create(day(args)?, time(args, 3)?, &*zone(args, 7)?).map(Value::from),
    ),
    builtin(
        "createTime",
        &["hour|hours"],
        &[MINUTE, SECOND, MILLISECOND, "timezone"],
        |_, args| {
            Ok(create(DAY_ZERO, time(args, 0)?, &*zone(args, 4)?)?.shown_as(Form::Time).into())
        },
    ),
    builtin("createODBCDate", &["date"], &["timezone"], |_, args| {
        let midnight = create(civil(args, 0, 1)?.date(), SignedDuration::ZERO, &*zone(args, 1)?)?;
        Ok(midnight.shown_as(Form::Day).into())
    }),
    builtin("createODBCDateTime", &["date"], &[], |_, args| {
        Ok(date(args, 0)?.shown_as(Form::Timestamp).into())
    }),
    builtin("createODBCTime", &["date"], &[], |_, args| {
        Ok(date(args, 0)?.shown_as(Form::Time).into())
    }),
    builtin(
        "createTimespan",
        &["days", "hours", "minutes", "seconds"],
        &["milliseconds"],
        timespan,
    ),
    builtin("isDate", &["value|string"], &[], |_, args| {
        let value = args.value(0);
        Ok((is_date(value) || matches!(value, Value::Timespan(_))).into())
    }),
    builtin("isNumericDate", &["number|value"], &[], |_, args| {
        Ok((args.value(0).is_quantity() || args.value(0).as_date().is_some()).into())
    }),
    builtin("isLeapYear", &["year|value"], &[], |_, args| {
        let year: i64 = args.get(0)?;
        Ok((year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)).into())
    }),
    builtin("getNumericDate", &["arg1"], &[], |_, args| Ok(date(args, 0)?.days().into())),
    builtin("getTimeZone", &[], &[], |_, _| Ok(zone_name(time_zone()).into())),
    builtin("getTimeZoneInfo", &[], &["timezone"], zone_info),
    builtin("datePart", &["datePart|part", "date"], &["timezone"], date_part)
        .members(&[Receiver::Date.member("part").at(1)]),
    part!("year", DateTime::year),
    part!("quarter", quarter),
    part!("month", DateTime::month),
    part!("week", week),
    part!("day", DateTime::day),
    part!("hour", DateTime::hour),
    part!("minute", DateTime::minute),
    part!("second", DateTime::second),
    part!("millisecond", DateTime::millisecond),
    part!("dayOfWeek", day_of_week),
    part!("dayOfYear", DateTime::day_of_year),
    part!("daysInMonth", DateTime::days_in_month),
    part!("daysInYear", DateTime::days_in_year),
    part!("firstDayOfMonth", |civil: DateTime| civil.first_of_month().day_of_year()),
];

const MINUTE: &str = "minute|minutes";
const SECOND: &str = "second|seconds";
const MILLISECOND: &str = "millisecond|milliseconds|millis";

/// A date, or text that spells one. A number converts to a date, but is not one.
pub fn is_date(value: &Value) -> bool {
    match value {
        Value::Text(text) => Date::parse(text).is_some(),
        other => matches!(other, Value::Date(_)),
    }
}

fn date(args: &Args, index: usize) -> Result<Date> {
    args.get(index)
}

#[inline]
fn zone(args: &Args, index: usize) -> Result<Cow<'static, TimeZone>> {
    let Some(name) = args.get::<Option<Text>>(index)? else {
        return Ok(Cow::Borrowed(time_zone()));
    };
    find_zone(&name)
        .map(Cow::Owned)
        .ok_or_else(|| Error::expression(format!("Can't cast value [{name}] to a TimeZone")))
}

/// A date argument, as the clock in a zone argument shows it.
fn civil(args: &Args, date_index: usize, zone_index: usize) -> Result<DateTime> {
    Ok(date(args, date_index)?.civil_in(&*zone(args, zone_index)?))
}

fn out_of_range() -> Error {
    Error::expression("a date must lie between the years 1 and 9999")
}

fn create(day: civil::Date, time: SignedDuration, zone: &TimeZone) -> Result<Date> {
    let civil = DateTime::from(day).checked_add(time).ok();
    civil.and_then(|civil| Date::from_civil_in(civil, zone)).ok_or_else(out_of_range)
}

/// An argument from `least` to `most`, which is `least` if it was left out.
fn bounded(args: &Args, index: usize, name: &str, least: i64, most: i64) -> Result<i64> {
    let number = args.get::<Option<i64>>(index)?.unwrap_or(least);
    let fault = match number {
        _ if number < least => format!("must be at least {least}"),
        _ if number > most => format!("can not be greater than {most}"),
        _ => return Ok(number),
    };
    Err(Error::expression(format!("{name} number [{number}] {fault}")))
}

fn day(args: &Args) -> Result<civil::Date> {
    let year = full_year(bounded(args, 0, "Year", 0, 9999)?);
    let (month, day) = (bounded(args, 1, "Month", 1, 12)?, bounded(args, 2, "Day", 1, 31)?);
    civil::Date::new(year as i16, month as i8, day as i8).map_err(|_| {
        let last = civil::date(year as i16, month as i8, 1).days_in_month();
        Error::expression(format!(
            "Day number [{day}] can not be greater than {last} when month is {month} and year {year}"
        ))
    })
}

/// The hour, minute, second and millisecond that start at argument `first`.
fn time(args: &Args, first: usize) -> Result<SignedDuration> {
    let hour = bounded(args, first, "Hour", 0, 24)?;
    let minute = bounded(args, first + 1, "Minute", 0, 59)?;
    let second = bounded(args, first + 2, "Second", 0, 59)?;
    let millis = bounded(args, first + 3, "Millisecond", 0, i32::MAX.into())?;
    Ok(SignedDuration::from_millis(((hour * 60 + minute) * 60 + second) * 1000 + millis))
}

fn timespan(_: &mut Frame, args: &Args) -> Result<Value> {
    let mut parts = [0; 5];
    for (index, part) in parts.iter_mut().enumerate() {
        *part = args.get::<f64>(index)? as i32;
    }
    Ok(Timespan::from_parts(parts).into())
}

fn quarter(civil: DateTime) -> i8 {
    (civil.month() + 2) / 3
}

fn day_of_week(civil: DateTime) -> i8 {
    civil.weekday().to_sunday_one_offset()
}

/// Weeks start on Sunday, and the first is the one with 1 January in it.
fn week(civil: DateTime) -> i16 {
    week_of(civil.day_of_year(), civil)
}

/// The week that `civil` is in, if it is day number `day` of its year or month.
fn week_of(day: i16, civil: DateTime) -> i16 {
    (day - i16::from(day_of_week(civil)) + 13) / 7
}

fn date_part(_: &mut Frame, args: &Args) -> Result<Value> {
    let (part, civil) = (args.get::<Text>(0)?, civil(args, 1, 2)?);
    let number: i16 = match &*keyword(&part) {
        "yyyy" => civil.year(),
        "q" => quarter(civil).into(),
        "m" => civil.month().into(),
        "y" => civil.day_of_year(),
        "d" => civil.day().into(),
        "w" => day_of_week(civil).into(),
        "ww" => week(civil),
        "h" => civil.hour().into(),
        "n" => civil.minute().into(),
        "s" => civil.second().into(),
        "l" => civil.millisecond(),
        _ => {
            let message = format!("invalid datepart type [{part}] for function datePart");
            return Err(Error::expression(message));
        }
    };
    Ok(i32::from(number).into())
}

fn zone_name(zone: &TimeZone) -> &str {
    zone.iana_name().unwrap_or("UTC")
}

fn zone_info(_: &mut Frame, args: &Args) -> Result<Value> {
    let (zone, now) = (zone(args, 0)?, Date::now());
    let current = zone.to_offset_info(now.timestamp());
    let in_month = |month| {
        let first = Date::from_civil(civil::date(now.civil().year(), month, 1).into());
        zone.to_offset_info(first.unwrap_or(now).timestamp())
    };
    let mut seasons = [in_month(1), in_month(7)];
    seasons.sort_by_key(|season| season.offset());
    let ([standard, summer], east) = (&seasons, current.offset().seconds());
    let info = Struct::from([
        ("id", zone_name(&zone).into()),
        ("timezone", zone_name(&zone).into()),
        ("name", mask::long_zone_name(&zone).into()),
        ("nameDST", mask::long_zone_name(&zone).into()),
        ("shortName", standard.abbreviation().into()),
        ("shortNameDST", summer.abbreviation().into()),
        ("isDSTon", current.dst().is_dst().into()),
        ("offset", standard.offset().seconds().into()),
        ("DSTOffset", (east - standard.offset().seconds()).into()),
        ("utcTotalOffset", (-east).into()),
        ("utcHourOffset", (-east / 3600).into()),
        ("utcMinuteOffset", (-east / 60 % 60).into()),
    ]);
    Ok(info.into())
}
