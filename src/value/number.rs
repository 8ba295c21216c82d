//! Numbers to and from text.

use std::fmt::{self, Write};

/// Lucee shows at most this many decimals.
const DECIMALS: usize = 12;

/// Reads a decimal number, with white space around it allowed.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim_ascii();
    // Rust would also take `inf` and `NaN`.
    let last = *text.as_bytes().last()?;
    if last.is_ascii_digit() || last == b'.' { text.parse().ok() } else { None }
}

/// Writes a number as CFML shows it: never with an exponent, and without trailing zeros.
#[inline]
pub fn write(out: &mut impl Write, number: f64) -> fmt::Result {
    let whole = number as i64;
    if whole as f64 == number && whole.unsigned_abs() < 1 << 53 {
        out.write_str(itoa::Buffer::new().format(whole))
    } else {
        write_other(out, number)
    }
}

fn write_other(out: &mut impl Write, number: f64) -> fmt::Result {
    if !number.is_finite() {
        let infinity = if number > 0.0 { "∞" } else { "-∞" };
        return out.write_str(if number.is_nan() { "NaN" } else { infinity });
    }
    if number.abs() >= (1_u64 << 53) as f64 {
        return write!(out, "{number}");
    }
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(number);
    let decimals = shortest.bytes().rev().take_while(u8::is_ascii_digit).count();
    if decimals <= DECIMALS && shortest.as_bytes()[shortest.len() - decimals - 1] == b'.' {
        return out.write_str(shortest);
    }
    match format!("{number:.DECIMALS$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => out.write_str("0"),
        rounded => out.write_str(rounded),
    }
}
