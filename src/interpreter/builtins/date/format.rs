//! Dates to and from text.

use jiff::tz::TimeZone;

use super::mask::{self, Style};
use super::{civil, date, day_of_week, is_date, week, zone};
use crate::interpreter::Args;
use crate::interpreter::builtins::string::check_locale;
use crate::interpreter::builtins::{Builtin, Receiver, builtin, keyword};
use crate::text::Text;
use crate::value::date::{MONTHS, WEEKDAYS};
use crate::value::{Date, Error, Result, Value};

const DATE_TIME_MASK: &str = "dd-mmm-yyyy HH:nn:ss";

pub const FUNCTIONS: &[Builtin] = &[
    builtin("dateFormat", &["date"], &["mask", "timezone"], |_, args| {
        format(args, Style::Date, "dd-mmm-yy", 2)
    })
    .members(&[Receiver::Date.member("dateFormat")]),
    builtin("timeFormat", &["time"], &["mask", "timezone"], |_, args| {
        format(args, Style::Time, "hh:mm tt", 2)
    })
    .members(&[Receiver::Date.member("timeFormat")]),
    builtin("dateTimeFormat", &["datetime|date"], &["mask", "timezone"], |_, args| {
        format(args, Style::DateTime, DATE_TIME_MASK, 2)
    })
    .members(&[Receiver::Date.member("dateTimeFormat"), Receiver::Date.member("format")]),
    builtin("lsDateFormat", &["date"], &["mask", "locale", "timezone"], |_, args| {
        format(in_english(args, 2)?, Style::Date, "medium", 3)
    })
    .members(&[Receiver::Date.member("lsDateFormat")]),
    builtin("lsTimeFormat", &["time"], &["mask", "locale", "timezone"], |_, args| {
        format(in_english(args, 2)?, Style::Time, "short", 3)
    })
    .members(&[Receiver::Date.member("lsTimeFormat")]),
    builtin("lsDateTimeFormat", &["date"], &["mask", "locale", "timezone"], |_, args| {
        format(in_english(args, 2)?, Style::DateTime, DATE_TIME_MASK, 3)
    })
    .members(&[Receiver::Date.member("lsDateTimeFormat")]),
    builtin("getHttpTimeString", &[], &["date|datetime|date_time_object"], |_, args| {
        let date = args.get::<Option<Date>>(0)?.unwrap_or_else(Date::now);
        Ok(Style::DateTime.format(date, "ddd, dd mmm yyyy HH:nn:ss 'GMT'", &TimeZone::UTC).into())
    }),
    builtin("parseDateTime", &["date"], &["format|popConversion", "timezone"], |_, args| {
        parse(args, 1, 2)
    })
    .members(&[Receiver::String.member("parseDateTime")]),
    builtin("lsParseDateTime", &["date"], &["locale", "timezone", "format"], |_, args| {
        parse(in_english(args, 1)?, 3, 2)
    }),
    builtin("lsIsDate", &["date"], &["locale", "timezone"], |_, args| {
        Ok(is_date(in_english(args, 1)?.value(0)).into())
    }),
    builtin("lsWeek", &["date"], &["locale", "timezone"], |_, args| {
        Ok(i32::from(week(civil(in_english(args, 1)?, 0, 2)?)).into())
    }),
    builtin("lsDayOfWeek", &["date"], &["locale", "timezone"], |_, args| {
        Ok(i32::from(day_of_week(civil(in_english(args, 1)?, 0, 2)?)).into())
    })
    .members(&[Receiver::Date.member("lsDayOfWeek")]),
    builtin("monthAsString", &["month|monthNumber|number"], &["locale"], |_, args| {
        Ok(name(args, &MONTHS)?.into())
    }),
    builtin("monthShortAsString", &["monthNumber"], &["locale"], |_, args| {
        Ok(name(args, &MONTHS)?[..3].into())
    }),
    builtin("dayOfWeekAsString", &["dayOfWeek|day_of_week"], &["locale"], |_, args| {
        Ok(name(args, &WEEKDAYS)?.into())
    }),
    builtin("dayOfWeekShortAsString", &["day_of_week"], &["locale"], |_, args| {
        Ok(name(args, &WEEKDAYS)?[..3].into())
    }),
];

fn in_english<'a>(args: &'a Args, index: usize) -> Result<&'a Args<'a>> {
    check_locale(args, index).map(|()| args)
}

fn name(args: &Args, names: &[&'static str]) -> Result<&'static str> {
    let number: i64 = in_english(args, 1)?.get(0)?;
    let name = names.get((number as usize).wrapping_sub(1)).copied();
    name.ok_or_else(|| {
        args.invalid(0, format!("must be between 1 and {} now [{number}]", names.len()))
    })
}

/// The mask that a word such as `short` stands for, or else the mask itself.
fn spelled_out(style: Style, mask: &str) -> &str {
    if mask.bytes().any(|byte| matches!(byte, b'-' | b'/' | b':' | b',')) {
        return mask;
    }
    match (style, &*keyword(mask)) {
        (Style::Date, "short") => "m/d/yy",
        (Style::Date, "medium") => "mmm d, yyyy",
        (Style::Date, "long") => "mmmm d, yyyy",
        (Style::Date, "full") => "dddd, mmmm d, yyyy",
        (Style::Date, "iso" | "iso8601") => "yyyy-mm-dd",
        (Style::Time, "short") => "h:mm tt",
        (Style::Time, "medium") => "h:mm:ss tt",
        (Style::Time, "long") => "h:mm:ss tt z",
        (Style::Time, "full") => "h:mm:ss tt zzzz",
        // Java puts a narrow space before AM and PM.
        (Style::DateTime, "short") => "m/d/yy, h:nn\u{202f}tt",
        (Style::DateTime, "medium") => "mmm d, yyyy, h:nn:ss\u{202f}tt",
        (Style::DateTime, "long") => "mmmm d, yyyy, h:nn:ss\u{202f}tt z",
        (Style::DateTime, "full") => "dddd, mmmm d, yyyy, h:nn:ss\u{202f}tt zzzz",
        (Style::DateTime, "iso" | "iso8601") => "yyyy-mm-dd'T'HH:nn:ssXXX",
        (Style::DateTime, "isoms" | "isomillis" | "javascript") => "yyyy-mm-dd'T'HH:nn:ss.lllXXX",
        _ => mask,
    }
}

fn format(args: &Args, style: Style, default: &str, zone_index: usize) -> Result<Value> {
    let zone = zone(args, zone_index)?;
    let date = match args.value(0) {
        Value::Null => return Ok("".into()),
        Value::Text(text) if text.trim().is_empty() => return Ok("".into()),
        _ => date_in(args, &zone)?,
    };
    let mask: Option<Text> = args.get(1)?;
    let mask = mask.as_deref().unwrap_or(default);
    let formatted = match style {
        Style::DateTime if mask.eq_ignore_ascii_case("epoch") => (date.millis() / 1000).to_string(),
        Style::DateTime if mask.eq_ignore_ascii_case("epochms") => date.millis().to_string(),
        _ => style.format(date, spelled_out(style, mask), &zone),
    };
    Error::check_bytes(formatted.len())?;
    Ok(formatted.into())
}

/// The first argument. If it is text without a zone, it is a time in `zone`.
fn date_in(args: &Args, zone: &TimeZone) -> Result<Date> {
    match args.value(0) {
        Value::Text(text) if let Some(date) = Date::parse_in(text, zone) => Ok(date),
        _ => date(args, 0),
    }
}

fn parse(args: &Args, mask_index: usize, zone_index: usize) -> Result<Value> {
    let (mask, zone) = (args.get::<Text>(mask_index)?, zone(args, zone_index)?);
    let is_free = matches!(&*keyword(&mask), "" | "standard" | "pop");
    let (Value::Text(text), false) = (args.value(0), is_free) else {
        return date_in(args, &zone).map(Value::from);
    };
    let masked = spelled_out(Style::DateTime, &mask);
    // Masks cannot read the names of zones, but the forms that have them are ones that need no mask.
    let names_zone = masked != &*mask || masked.contains(['z', 'Z', 'X']);
    let date = mask::parse(text, masked, &zone)
        .or_else(|| Date::parse_in(text, &zone).filter(|_| names_zone));
    date.map(Value::from).ok_or_else(|| {
        Error::expression(format!("could not parse the date [{text}] with the format [{mask}]"))
    })
}
