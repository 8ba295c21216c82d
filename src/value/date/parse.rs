//! Dates from text: `2020-01-02T03:04:05Z`, `1/2/20 3pm`, `Thu, 02 Jan 2020 03:04:05 GMT`, `10:30`.
//!
//! Comparisons and casts try any string as a date, so this allocates nothing and gives up at the
//! first word that has no place in one.

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::tz::{Offset, TimeZone};

use super::{DAY_ZERO, Date, MONTHS, WEEKDAYS, full_year, time_zone, zone};

pub(super) fn parse(text: &str, zone: Option<&TimeZone>) -> Option<Date> {
    let mut reader = Reader(without_braces(text.trim()).as_bytes());
    let mut fields = if reader.is_at_time() { None } else { Some(reader.fields()?) };
    let time = if reader.0.is_empty() { 0 } else { reader.time()? };
    let offset = reader.attempt(Reader::offset);
    // Java writes the year last: `Thu Jan 02 03:04:05 UTC 2020`.
    if let Some(Fields { third: year @ None, first: Field::Month(_), .. }) = &mut fields {
        *year = reader.attempt(|reader| reader.spaces().number());
    }
    // JavaScript names the zone again in brackets.
    if !matches!(reader.spaces().0, [] | [b'(', .., b')']) {
        return None;
    }
    let day = fields.map_or(Some(DAY_ZERO), Fields::day)?;
    let civil = DateTime::from(day).checked_add(SignedDuration::from_millis(time)).ok()?;
    match offset {
        Some(offset) => Date::from_civil_in(civil, &offset.to_time_zone()),
        None => Date::from_civil_in(civil, zone.unwrap_or_else(|| time_zone())),
    }
}

/// Text that is nothing but an offset, such as `GMT+2`.
pub(super) fn offset(text: &str) -> Option<Offset> {
    let mut reader = Reader(text.as_bytes());
    reader.offset().filter(|_| reader.0.is_empty())
}

fn without_braces(text: &str) -> &str {
    let inside = |literal| text.strip_suffix("'}")?.strip_prefix(literal);
    ["{ts '", "{d '", "{t '"].into_iter().find_map(inside).unwrap_or(text)
}

#[derive(Clone, Copy)]
enum Field {
    Number(i64),
    Month(i64),
}

/// The two or three parts of a day, before it is known which is which.
struct Fields {
    first: Field,
    second: Field,
    third: Option<i64>,
}

impl Fields {
    /// The month comes first wherever it can, as in the United States.
    fn day(self) -> Option<civil::Date> {
        use Field::{Month, Number};
        let this_year = || i64::from(Date::now().civil().year());
        // `10.00` is a price, and not October 2000.
        let month_first =
            |month, n| day(this_year(), month, n).or_else(|| day(n, month, 1).filter(|_| n > 0));
        match (self.first, self.second, self.third) {
            (Month(month) | Number(month @ ..=12), Number(n), Some(year)) => day(year, month, n),
            (Number(a), Number(month), Some(b)) => day(a, month, b).or_else(|| day(b, month, a)),
            (Number(a), Month(month), Some(b)) => day(b, month, a).or_else(|| day(a, month, b)),
            (Month(month) | Number(month @ ..=12), Number(n), None) => month_first(month, n),
            (Number(n), Number(month) | Month(month), None) => month_first(month, n),
            (Month(_), Month(_), _) => None,
        }
    }
}

fn day(year: i64, month: i64, day: i64) -> Option<civil::Date> {
    let year = full_year(year).try_into().ok()?;
    civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Reads on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// No word or number of a date is long, so this stops early in text that is something else.
    fn take(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self.0.iter().take(12).take_while(|byte| wanted(byte)).count();
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (first, rest) = self.0.split_first().filter(|(first, _)| bytes.contains(first))?;
        self.0 = rest;
        Some(*first)
    }

    fn spaces(&mut self) -> &mut Self {
        self.0 = self.0.trim_ascii_start();
        self
    }

    fn word(&mut self) -> &'a [u8] {
        self.take(u8::is_ascii_alphabetic)
    }

    fn number(&mut self) -> Option<i64> {
        let digits = self.take(u8::is_ascii_digit);
        (!digits.is_empty()).then(|| value_of(digits))
    }

    /// Which of the names the next word is the start of, from 1.
    fn name(&mut self, names: &[&str]) -> Option<i64> {
        self.attempt(|reader| {
            let word = Some(reader.word()).filter(|word| word.len() >= 3)?;
            let starts = |name: &str| {
                name.as_bytes().get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            names.iter().zip(1..).find(|(name, _)| starts(name)).map(|(_, number)| number)
        })
    }

    fn is_at_time(mut self) -> bool {
        self.number().is_some() && self.one_of(b":").is_some()
    }

    fn field(&mut self) -> Option<Field> {
        self.number().map(Field::Number).or_else(|| self.name(&MONTHS).map(Field::Month))
    }

    fn separator(&mut self) -> Option<u8> {
        self.one_of(b"/-., ").inspect(|_| _ = self.spaces())
    }

    fn fields(&mut self) -> Option<Fields> {
        if self.name(&WEEKDAYS).is_some() {
            self.separator()?;
        }
        let (first, separator, second) = (self.field()?, self.separator()?, self.field()?);
        let has_name = !matches!((first, second), (Field::Number(_), Field::Number(_)));
        let third = self.attempt(|reader| {
            reader.separator().filter(|&again| again == separator || has_name)?;
            if reader.is_at_time() { None } else { reader.number() }
        });
        let is_plain_list = separator == b',' || (separator == b' ' && third.is_none());
        (has_name || !is_plain_list).then_some(Fields { first, second, third })
    }

    /// Milliseconds since midnight, which is 0 where a zone follows the day directly.
    fn time(&mut self) -> Option<i64> {
        let is_announced = self.spaces().one_of(b"T").is_some();
        let Some(hour) = self.number() else { return (!is_announced).then_some(0) };
        let mut sixtieths = || match self.one_of(b":") {
            Some(_) => self.number().filter(|&count| count < 60),
            None => Some(0),
        };
        let (minute, second) = (sixtieths()?, sixtieths()?);
        let fraction = self.one_of(b".").map_or(&[][..], |_| self.take(u8::is_ascii_digit));
        let millis = value_of(fraction) * 1000 / 10_i64.pow(fraction.len() as u32);
        let on_the_clock = self.attempt(|reader| match reader.spaces().word() {
            [b'a' | b'A'] | [b'a' | b'A', b'm' | b'M'] => Some(hour % 12),
            [b'p' | b'P'] | [b'p' | b'P', b'm' | b'M'] => Some(hour % 12 + 12),
            _ => None,
        });
        let hour = (hour <= 24).then(|| on_the_clock.unwrap_or(hour))?;
        Some(((hour * 60 + minute) * 60 + second) * 1000 + millis)
    }

    /// `Z`, `EST`, `+02:00` or `GMT-0530`.
    fn offset(&mut self) -> Option<Offset> {
        let word = self.spaces().word();
        let named = if word.is_empty() { None } else { Some(zone::abbreviated(word)?) };
        let Some(sign) = self.one_of(b"+-") else { return named };
        let digits = self.take(u8::is_ascii_digit);
        let (hours, minutes) = match digits.len() {
            1 | 2 => (value_of(digits), self.one_of(b":").map_or(Some(0), |_| self.number())?),
            3 | 4 => (value_of(digits) / 100, value_of(digits) % 100),
            _ => return None,
        };
        let seconds = (hours < 19 && minutes < 60).then(|| (hours * 60 + minutes) as i32 * 60)?;
        Offset::from_seconds(if sign == b'-' { -seconds } else { seconds }).ok()
    }
}

fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_jumble_of_date_parts_is_read_or_refused() {
        let parts = "1 12 2020 999999999999999 / - . , : + T Z pm Jan Thu GMT é ( )".split(' ');
        let parts: Vec<_> = parts.chain([" "]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut jumble = || -> String {
            (0..random.usize(1..10)).map(|_| parts[random.usize(..parts.len())]).collect()
        };
        let dates: Vec<_> = (0..50_000).filter_map(|_| parse(&jumble(), None)).collect();
        assert!(!dates.is_empty());
        for date in dates.into_iter().filter(|date| date.civil().year() >= 100) {
            let again = parse(&date.to_string(), None).unwrap();
            assert_eq!(again.millis(), date.millis() - date.millis().rem_euclid(1000));
        }
    }
}
