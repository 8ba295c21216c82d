//! CFML's comparison of two values: as numbers where both can be, and otherwise as text.

use std::cmp::Ordering;

use super::convert::boolean_word;
use super::{Result, Value, number};
use crate::text::caseless_cmp;

impl Value {
    /// The order that `<`, `==` and `>` see. Arrays, structs and their kin have none.
    #[inline]
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Ok(order(a.get(), b.get())),
            _ => self.compare_mixed(other),
        }
    }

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
            Self::Text(text) => number::parse(text).or_else(|| boolean_word(text).map(f64::from)),
            _ => None,
        }
    }

    /// `===`: one and the same container, or equal simple values of one type.
    pub fn is_identical(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && match self.address() {
                Some(address) => other.address() == Some(address),
                None => self.compare(other).is_ok_and(Ordering::is_eq),
            }
    }
}

#[inline]
fn order(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}
