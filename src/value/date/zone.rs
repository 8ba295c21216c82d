//! Time zones, by the names that Java knows them by.

use std::sync::LazyLock;

use jiff::tz::{Offset, TimeZone};

/// Short names that the time zone database lacks.
const ALIASES: [(&str, &str); 7] = [
    ("PST", "America/Los_Angeles"),
    ("CST", "America/Chicago"),
    ("JST", "Asia/Tokyo"),
    ("IST", "Asia/Kolkata"),
    ("AET", "Australia/Sydney"),
    ("ECT", "Europe/Paris"),
    ("NST", "Pacific/Auckland"),
];

/// The abbreviations that may end a date, with their hours east of Greenwich.
const ABBREVIATIONS: [(&[&str], i8); 13] = [
    (&["Z", "UTC", "GMT", "UT", "WET"], 0),
    (&["CET", "BST", "WEST"], 1),
    (&["CEST", "EET"], 2),
    (&["EEST", "MSK"], 3),
    (&["JST"], 9),
    (&["AEST"], 10),
    (&["AEDT"], 11),
    (&["EDT"], -4),
    (&["EST", "CDT"], -5),
    (&["CST", "MDT"], -6),
    (&["MST", "PDT"], -7),
    (&["PST"], -8),
    (&["HST"], -10),
];

/// The system's zone, or the value of `TZ` if that names none.
static SYSTEM: LazyLock<Result<TimeZone, String>> = LazyLock::new(|| {
    let Some(name) = std::env::var_os("TZ") else { return Ok(TimeZone::system()) };
    let name = name.to_string_lossy();
    // These need no time zone database, which a small container lacks.
    if matches!(name.trim_start_matches(':').trim_start_matches("Etc/"), "UTC" | "") {
        return Ok(TimeZone::UTC);
    }
    TimeZone::try_system().ok().or_else(|| find_zone(&name)).ok_or_else(|| name.into())
});

pub fn time_zone() -> &'static TimeZone {
    static UTC: TimeZone = TimeZone::UTC;
    SYSTEM.as_ref().unwrap_or(&UTC)
}

/// The value of `TZ`, if it names no zone. Every date would then be wrong.
pub fn unknown_zone() -> Option<&'static str> {
    std::env::var_os("TZ")?;
    SYSTEM.as_ref().err().map(String::as_str)
}

/// A zone such as `Europe/Paris`, `PST` or `GMT+02:00`. Lucee reads `GMT+2` as `Etc/GMT+2`,
/// which lies to the west.
pub fn find_zone(name: &str) -> Option<TimeZone> {
    let name = name.trim();
    let alias = ALIASES.iter().find(|(short, _)| short.eq_ignore_ascii_case(name));
    TimeZone::get(alias.map_or(name, |(_, full)| full))
        .or_else(|_| TimeZone::get(&format!("Etc/{name}")))
        .ok()
        .or_else(|| super::parse::offset(name).map(Offset::to_time_zone))
}

pub(super) fn abbreviated(word: &[u8]) -> Option<Offset> {
    let is_word = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
    let (_, hours) = ABBREVIATIONS.iter().find(|(names, _)| names.iter().any(is_word))?;
    Offset::from_hours(*hours).ok()
}
