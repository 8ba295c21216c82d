//! Masks such as `yyyy-mm-dd`. Each of the three formatting functions reads the letters its own way.

use std::cell::RefCell;
use std::fmt::Write;

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use jiff::tz::TimeZone;

use super::{day_of_week, week, week_of, zone_name};
use crate::heap::push_str;
use crate::recent::Recent;
use crate::value::Date;
use crate::value::date::{MONTHS, WEEKDAYS};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Date,
    Time,
    DateTime,
}

/// A piece of a mask.
#[derive(Clone, Copy)]
enum Piece {
    Literal(char),
    /// A field, by the letter that `dateTimeFormat` has for it, and how often that was repeated.
    Field(char, usize),
}

impl Style {
    /// The field that a letter stands for, and how many of that letter can belong to one field.
    fn field(self, letter: char) -> Option<(char, usize)> {
        use Style::{Date, DateTime, Time};
        let lower = letter.to_ascii_lowercase();
        Some(match (self, letter) {
            (_, 'z' | 'Z' | 'X') | (DateTime, 'E' | 'D' | 'x') => (letter, usize::MAX),
            (DateTime, 'd' | 'm' | 'M' | 'y' | 'Y' | 'l' | 'L') => (lower, usize::MAX),
            (Date, 'd' | 'D' | 'm' | 'M' | 'y' | 'Y') => (lower, 4),
            (Date | DateTime, 'g' | 'G') => (lower, usize::MAX),
            (Date | DateTime, 'w' | 'W') | (Time | DateTime, 'h' | 'H') => (letter, 2),
            (Time | DateTime, 'n' | 'N' | 's' | 'S' | 't' | 'T') => (lower, 2),
            (DateTime, 'k' | 'K' | 'a' | 'F') => (letter, 2),
            (Time, 'm' | 'M') => ('n', 2),
            (Time, 'l' | 'L') => ('L', 3),
            _ => return None,
        })
    }

    fn pieces(self, mask: &str) -> impl Iterator<Item = Piece> {
        let (mut letters, mut quoted) = (mask.chars().peekable(), false);
        std::iter::from_fn(move || {
            let mut letter = letters.next()?;
            while self == Self::DateTime && letter == '\'' && letters.next_if_eq(&'\'').is_none() {
                quoted = !quoted;
                letter = letters.next()?;
            }
            let Some(field @ (name, most)) = self.field(letter).filter(|_| !quoted) else {
                return Some(Piece::Literal(letter));
            };
            let repeats = std::iter::from_fn(|| letters.next_if(|&c| self.field(c) == Some(field)));
            Some(Piece::Field(name, 1 + repeats.take(most - 1).count()))
        })
    }

    pub fn format(self, date: Date, mask: &str, zone: &TimeZone) -> String {
        let (mut out, civil) = (String::with_capacity(32), date.civil_in(zone));
        self.with_pieces(mask, |pieces| {
            for &piece in pieces {
                match piece {
                    Piece::Literal(letter) => out.push(letter),
                    Piece::Field(field @ ('z' | 'Z' | 'x' | 'X'), count) => {
                        self.write_zone(&mut out, field, count, date, zone);
                    }
                    Piece::Field(field, count) => write_field(&mut out, field, count, civil),
                }
            }
        });
        out
    }

    /// Reading a mask takes longer than following it, so the last few are kept.
    fn with_pieces(self, mask: &str, job: impl FnOnce(&[Piece])) {
        const KEPT: usize = 8;
        const LONGEST_KEPT: usize = 64;
        thread_local! {
            static RECENT: RefCell<Recent<(Style, String, Vec<Piece>), KEPT>> =
                const { RefCell::new(Recent::new()) };
        }
        if mask.len() > LONGEST_KEPT {
            return job(&Vec::from_iter(self.pieces(mask)));
        }
        RECENT.with_borrow_mut(|recent| {
            let read = || (self, mask.into(), self.pieces(mask).collect());
            let (.., pieces) = recent.find_or_add(|it| it.0 == self && it.1 == mask, read);
            job(pieces);
        });
    }

    fn write_zone(self, out: &mut String, field: char, count: usize, at: Date, zone: &TimeZone) {
        let info = zone.to_offset_info(at.timestamp());
        let east = info.offset().seconds() / 60;
        let (sign, hours, minutes) =
            (if east < 0 { '-' } else { '+' }, east.abs() / 60, east.abs() % 60);
        // Writing to a string cannot fail.
        let _ = match (field, count) {
            ('z', ..4) => out.write_str(info.abbreviation()),
            ('z', _) => out.write_str(long_zone_name(zone)),
            ('X', _) if east == 0 && (self == Self::DateTime || zone_name(zone) == "UTC") => {
                out.write_char('Z')
            }
            ('X' | 'x', 1) if minutes == 0 => write!(out, "{sign}{hours:02}"),
            ('X' | 'x', 3..) => write!(out, "{sign}{hours:02}:{minutes:02}"),
            _ => write!(out, "{sign}{hours:02}{minutes:02}"),
        };
    }
}

pub fn long_zone_name(zone: &TimeZone) -> &str {
    match zone_name(zone) {
        "UTC" | "Etc/UTC" => "Coordinated Universal Time",
        name => name,
    }
}

fn write_field(out: &mut String, field: char, count: usize, civil: DateTime) {
    let mut name = |name: &str| push_str(out, if count < 4 { &name[..3] } else { name });
    let half = if civil.hour() < 12 { "AM" } else { "PM" };
    let (number, width): (i16, usize) = match (field, count) {
        ('d' | 'D', 3..) | ('E', _) => return name(WEEKDAYS[day_of_week(civil) as usize - 1]),
        ('m', 3..) => return name(MONTHS[civil.month() as usize - 1]),
        ('t', 1) => return out.push_str(&half[..1]),
        ('t' | 'a', _) => return out.push_str(half),
        ('g', _) => return out.push_str("AD"),
        ('y', 2) => (civil.year() % 100, 2),
        ('y', _) => (civil.year(), count),
        ('m', _) => (civil.month().into(), count),
        ('d', _) => (civil.day().into(), count),
        ('D', _) => (civil.day_of_year(), count),
        // The last days of December belong to the first week of the next year.
        ('w', _) if civil.month() == 12 && civil.day() - day_of_week(civil) > 24 => (1, count),
        ('w', _) => (week(civil), count),
        ('W', _) => (week_of(civil.day().into(), civil), count),
        ('F', _) => ((i16::from(civil.day()) + 6) / 7, 1),
        ('H', _) => (civil.hour().into(), count),
        ('h', _) => (((civil.hour() + 11) % 12 + 1).into(), count),
        ('k', _) => (((civil.hour() + 23) % 24 + 1).into(), count),
        ('K', _) => ((civil.hour() % 12).into(), count),
        ('n', _) => (civil.minute().into(), count),
        ('s', _) => (civil.second().into(), count),
        ('L', _) => (civil.millisecond(), count),
        _ => return out.push_str(&format!("{:09}", civil.subsec_nanosecond())[..count.min(9)]),
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    (digits.len()..width).for_each(|_| out.push('0'));
    push_str(out, digits);
}

/// Reads a date that was written with a `dateTimeFormat` mask.
pub fn parse(text: &str, mask: &str, zone: &TimeZone) -> Option<Date> {
    let mut format = String::new();
    for piece in Style::DateTime.pieces(mask) {
        match piece {
            Piece::Literal('%') => format.push_str("%%"),
            Piece::Literal(letter) => format.push(letter),
            Piece::Field(field, count) => format.push_str(directive(field, count, text)?),
        }
    }
    let mut read = strtime::parse(format, text.trim()).ok()?;
    read.set_weekday(None);
    read.set_year(read.year().or(Some(1970))).ok()?;
    if read.day_of_year().is_none() {
        read.set_month(read.month().or(Some(1))).ok()?;
        read.set_day(read.day().or(Some(1))).ok()?;
    }
    let zone = read.offset().map_or_else(|| zone.clone(), |offset| offset.to_time_zone());
    Date::from_civil_in(read.to_datetime().ok()?, &zone)
}

fn directive(field: char, count: usize, text: &str) -> Option<&'static str> {
    Some(match (field, count) {
        ('y', 2) => "%y",
        ('y', _) => "%Y",
        ('m', ..3) => "%m",
        ('m', 3) => "%b",
        ('m', _) => "%B",
        ('d', ..3) => "%d",
        ('D', ..3) => "%j",
        ('d' | 'D' | 'E', ..4) => "%a",
        ('d' | 'D' | 'E', _) => "%A",
        ('H' | 'k' | 'K', _) => "%H",
        ('h', _) => "%I",
        ('n', _) => "%M",
        ('s', _) => "%S",
        ('l', _) => "%f",
        ('t' | 'a', _) => "%p",
        ('X' | 'x', 3..) if !text.ends_with('Z') => "%:z",
        ('X' | 'x' | 'Z', _) if !text.ends_with('Z') => "%z",
        _ => return None,
    })
}
