//! CFML's comparison of two values: as numbers where both can be, and otherwise as text.

use std::cmp::Ordering;

use super::convert::boolean_word;
use super::{Result, Value, number};
use crate::text::{Text, caseless_cmp, caseless_eq};

impl Value {
    /// The order that `<`, `==` and `>` see. Arrays, structs and their kin have none.
    #[inline]
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Ok(order(a.get(), b.get())),
            _ => self.compare_mixed(other),
        }
    }

    /// Whether `==` holds.
    #[inline(always)]
    pub fn equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) if let Some(equal) = plain_equality(a, b) => Ok(equal),
            _ => self.compare(other).map(Ordering::is_eq),
        }
    }

    #[inline(never)]
    fn compare_mixed(&self, other: &Self) -> Result<Ordering> {
        if (matches!(self, Self::Date(_)) || matches!(other, Self::Date(_)))
            && let (Some(a), Some(b)) = (self.as_date(), other.as_date())
        {
            // Lucee compares dates to the second.
            return Ok(a.millis().div_euclid(1000).cmp(&b.millis().div_euclid(1000)));
        }
        if let Some(a) = self.comparable_number()
            && let Some(b) = other.comparable_number()
        {
            return Ok(order(a, b));
        }
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => Ok(caseless_cmp(a, b)),
            (Self::Null, Self::Text(b)) => Ok("".cmp(b)),
            (Self::Text(a), Self::Null) => Ok(a.as_str().cmp("")),
            (Self::Null, _) | (_, Self::Null) => Ok(other.is_null().cmp(&self.is_null())),
            _ => Ok(caseless_cmp(&self.to_text()?, &other.to_text()?)),
        }
    }

    #[inline]
    fn comparable_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.get()),
            Self::Bool(truth) => Some(f64::from(truth.get())),
            Self::Timespan(span) => Some(span.days()),
            Self::Text(text) if is_only_text(text) => None,
            Self::Text(text) => match number::parse(text) {
                // Hexadecimal ids such as `123e4567` would all be one infinity.
                Some(number) => Some(number).filter(|number| number.is_finite()),
                // A number may have spaces around it, but here a word may not.
                None if text.trim_ascii().len() < text.len() => None,
                None => boolean_word(text).map(f64::from),
            },
            _ => None,
        }
    }

    /// `===`: one and the same container, or equal simple values of one type.
    pub fn is_identical(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && match (self, other, self.address()) {
                (Self::Text(a), Self::Text(b), _) => a.same_key(b),
                (.., Some(address)) => other.address() == Some(address),
                _ => self.compare(other).is_ok_and(Ordering::is_eq),
            }
    }
}

/// Whether `a == b` holds, if that can be told without reading them as numbers.
#[inline(always)]
pub fn plain_equality(a: &Text, b: &Text) -> Option<bool> {
    if a.is(b) { Some(true) } else { is_only_text(b).then(|| caseless_eq(a, b)) }
}

/// Whether the text plainly spells neither a number nor a boolean.
#[inline(always)]
fn is_only_text(text: &str) -> bool {
    match text.as_bytes() {
        [] => true,
        [only] => !only.is_ascii_digit(),
        [first, ..] if *first <= b'9' => false,
        [first, second, ..] => {
            !matches!(&[first | 0x20, second | 0x20], b"tr" | b"fa" | b"ye" | b"no")
        }
    }
}

#[inline]
fn order(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}
