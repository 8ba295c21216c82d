//! Adding to dates, and comparing them.

use jiff::civil::DateTime;
use jiff::{SignedDuration, Span};

use super::{date, day_of_week, out_of_range};
use crate::interpreter::builtins::{Builtin, Receiver, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::date::{DAY_MILLIS, time_zone};
use crate::value::{Date, Error, Result, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("dateAdd", &["datePart", "number", "date"], &[], add)
        .members(&[Receiver::Date.member("add").at(2)]),
    builtin("dateDiff", &["datePart", "date1", "date2"], &[], difference)
        .members(&[Receiver::Date.member("diff").at(2)]),
    builtin("dateCompare", &["date1", "date2"], &["datePart"], compare)
        .members(&[Receiver::Date.member("compare")]),
    builtin("dateConvert", &["conversionType", "date"], &[], convert),
];

/// The milliseconds in a unit that has the same length whatever the calendar does.
fn fixed_length(part: &str) -> Option<i64> {
    match part {
        "l" => Some(1),
        "s" => Some(1000),
        "n" => Some(60_000),
        "h" => Some(3_600_000),
        _ => None,
    }
}

fn add(_: &mut Frame, args: &Args) -> Result<Value> {
    let (part, count, date): (Text, i64, Date) = args.unpack()?;
    let unit = keyword(&part);
    if let Some(length) = fixed_length(&unit) {
        let sum = Date::from_millis(date.millis().saturating_add(count.saturating_mul(length)));
        return sum.map(Value::from).ok_or_else(out_of_range);
    }
    let (start, count) =
        (date.civil(), i64::from(i32::try_from(count).map_err(|_| out_of_range())?));
    let sum = match &*unit {
        // A year after 29 February is 1 March, though twelve months after it is 28 February.
        "yyyy" => add_months(start.first_of_month(), count * 12)
            .and_then(|first| add_days(first, i64::from(start.day()) - 1)),
        "q" => add_months(start, count * 3),
        "m" => add_months(start, count),
        "ww" => add_days(start, count * 7),
        "d" | "y" => add_days(start, count),
        "w" => add_days(start, days_spanned(start, count)),
        _ => {
            let message = format!("invalid datepart identifier [{part}] for function dateAdd");
            return Err(Error::expression(message));
        }
    };
    sum.and_then(Date::from_civil).map(Value::from).ok_or_else(out_of_range)
}

fn add_months(start: DateTime, months: i64) -> Option<DateTime> {
    start.checked_add(Span::new().try_months(months).ok()?).ok()
}

fn add_days(start: DateTime, days: i64) -> Option<DateTime> {
    start.checked_add(SignedDuration::from_hours(days * 24)).ok()
}

/// How many days it takes to pass this many working days.
fn days_spanned(start: DateTime, working_days: i64) -> i64 {
    let since_monday = i64::from(start.weekday().to_monday_zero_offset());
    // A weekend lies just after Friday on the way forward, and just before Monday on the way back.
    let target = since_monday.min(if working_days > 0 { 4 } else { 5 }) + working_days;
    target.div_euclid(5) * 7 + target.rem_euclid(5) - since_monday
}

fn difference(_: &mut Frame, args: &Args) -> Result<Value> {
    let (part, from, to): (Text, Date, Date) = args.unpack()?;
    let unit = keyword(&part);
    if let Some(length) = fixed_length(&unit) {
        return Ok(((to.millis() - from.millis()) / length).into());
    }
    let (sign, from, to) = if from <= to { (1, from, to) } else { (-1, to, from) };
    let seconds = |date: Date| date.local_millis(time_zone()).div_euclid(1000);
    let days = (seconds(to) - seconds(from)) / (DAY_MILLIS / 1000);
    let count = match &*unit {
        "d" | "y" => days,
        "w" | "ww" => days / 7,
        "wd" => working_days(from.civil(), to.civil()),
        "m" => whole_months(from.civil(), to.civil(), true),
        "q" => whole_months(from.civil(), to.civil(), true) / 3,
        "yyyy" => whole_months(from.civil(), to.civil(), false) / 12,
        _ => return Err(invalid_part(args, 0, "l, q, s, n, h, d, m, y, yyyy, w, ww, wd")),
    };
    Ok((sign * count).into())
}

fn invalid_part(args: &Args, index: usize, valid: &str) -> Error {
    let part = args.value(index).to_text().unwrap_or_default();
    args.invalid(index, format!("invalid value [{part}], valid values has to be [{valid}]"))
}

/// From the year down to the second.
fn fields(civil: DateTime) -> [i64; 6] {
    let [month, day] = [civil.month(), civil.day()].map(i64::from);
    let [hour, minute, second] = [civil.hour(), civil.minute(), civil.second()].map(i64::from);
    [civil.year().into(), month, day, hour, minute, second]
}

/// With `short_months_count`, the last day of a month stands for the days that the month lacks.
fn whole_months(from: DateTime, to: DateTime, short_months_count: bool) -> i64 {
    let (start, mut end) = (fields(from), fields(to));
    if short_months_count && to.day() == to.days_in_month() {
        end[2] = end[2].max(start[2]);
    }
    (end[0] - start[0]) * 12 + end[1] - start[1] - i64::from(end[2..] < start[2..])
}

fn working_days(from: DateTime, to: DateTime) -> i64 {
    let since_monday = |civil: DateTime| i64::from((day_of_week(civil) + 5) % 7);
    let calendar_days = from.date().duration_until(to.date()).as_hours() / 24;
    let between_mondays = calendar_days + since_monday(from) - since_monday(to);
    let whole = (between_mondays - i64::from(fields(to)[3..] < fields(from)[3..])).max(0);
    whole - whole / 7 * 2 + since_monday(to).min(4) - since_monday(from).min(4)
}

fn compare(_: &mut Frame, args: &Args) -> Result<Value> {
    let (a, b, part): (Date, Date, Option<Text>) = args.unpack()?;
    let precision = match &*keyword(part.as_deref().unwrap_or("s")) {
        "yyyy" => 1,
        "m" => 2,
        "d" | "y" => 3,
        "h" => 4,
        "n" => 5,
        "s" => 6,
        _ => return Err(invalid_part(args, 2, "s,n,h,d,m,y,yyyy")),
    };
    Ok((fields(a.civil())[..precision].cmp(&fields(b.civil())[..precision]) as i32).into())
}

fn convert(_: &mut Frame, args: &Args) -> Result<Value> {
    let date = date(args, 1)?;
    let east = date.local_millis(time_zone()) - date.millis();
    let millis = match &*keyword(&args.get::<Text>(0)?) {
        "local2utc" => date.millis() - east,
        "utc2local" => date.millis() + east,
        _ => return Err(invalid_part(args, 0, "local2utc, utc2local")),
    };
    Date::from_millis(millis).map(Value::from).ok_or_else(out_of_range)
}
