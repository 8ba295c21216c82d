//! Values that SQLite does not have.

use crate::value::{Value, number};

/// A 32-bit float, read by way of its digits so that 0.1 does not become 0.100000001490.
pub fn single(number: f32) -> Value {
    number.to_string().parse().unwrap_or(f64::from(number)).into()
}

/// A number, or its digits where a float would lose some.
pub fn decimal(digits: &str) -> Value {
    let significant =
        digits.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    let exact = number::parse(digits).filter(|_| significant <= f64::DIGITS as usize);
    exact.map_or_else(|| digits.into(), Value::from)
}
