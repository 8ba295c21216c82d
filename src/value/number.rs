//! Numbers to and from text.

use crate::heap::push_str;

/// Lucee shows at most this many decimals.
const DECIMALS: usize = 12;

/// The number as an integer, if it is a whole one from +0 to 2^52. A cast would take twice as long.
#[inline(always)]
pub fn whole(number: f64) -> Option<u64> {
    // From here up, floats are one apart, so the sum's low bits are the number, rounded.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let shifted = number + SHIFT;
    let whole = shifted.to_bits().wrapping_sub(SHIFT.to_bits());
    if whole >> 52 != 0 || (shifted - SHIFT).to_bits() != number.to_bits() {
        std::hint::cold_path();
        return None;
    }
    Some(whole)
}

/// Reads a decimal number, with white space around it allowed.
pub fn parse(text: &str) -> Option<f64> {
    let digit =
        |so_far: u32, byte: u8| byte.is_ascii_digit().then(|| so_far * 10 + u32::from(byte - b'0'));
    if (1..10).contains(&text.len())
        && let Some(small) = text.bytes().try_fold(0, digit)
    {
        return Some(small.into());
    }
    let text = text.trim_ascii();
    // Rust would also take `inf` and `NaN`.
    let last = *text.as_bytes().last()?;
    if last.is_ascii_digit() || last == b'.' { text.parse().ok() } else { None }
}

/// Writes a number as CFML shows it: never with an exponent, and without trailing zeros.
#[inline(never)]
pub fn write(out: &mut String, number: f64) {
    match whole(number) {
        Some(whole) => push_str(out, itoa::Buffer::new().format(whole)),
        None => write_other(out, number),
    }
}

#[inline(never)]
fn write_other(out: &mut String, number: f64) {
    if let Some(cents) = whole(number.abs() * 100.0).filter(|&cents| cents < 1 << 40)
        && cents as f64 / 100.0 == number.abs()
    {
        return write_cents(out, number < 0.0, cents);
    }
    if !number.is_finite() {
        let infinity = if number > 0.0 { "∞" } else { "-∞" };
        return out.push_str(if number.is_nan() { "NaN" } else { infinity });
    }
    if number.fract() == 0.0 {
        return out.push_str(&number.to_string());
    }
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(number);
    let decimals = shortest.bytes().rev().take_while(u8::is_ascii_digit).count();
    if decimals <= DECIMALS && shortest.as_bytes()[shortest.len() - decimals - 1] == b'.' {
        return push_str(out, shortest);
    }
    match format!("{number:.DECIMALS$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => out.push('0'),
        rounded => out.push_str(rounded),
    }
}

/// Most fractions are prices, whose digits need no search.
#[inline(always)]
fn write_cents(out: &mut String, is_negative: bool, cents: u64) {
    let digit = |digit: u64| char::from(b'0' + (digit % 10) as u8);
    if is_negative {
        out.push('-');
    }
    push_str(out, itoa::Buffer::new().format(cents / 100));
    if !cents.is_multiple_of(100) {
        out.push('.');
        out.push(digit(cents / 10));
    }
    if !cents.is_multiple_of(10) {
        out.push(digit(cents));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_with_few_decimals_are_written_as_rust_writes_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let digits = random.i64(..) >> random.u32(12..63);
            let number = digits as f64 / [1.0, 10.0, 100.0, 1000.0][random.usize(..4)];
            let mut text = String::new();
            write(&mut text, number);
            assert_eq!(text, number.to_string());
            assert_eq!(parse(&text), Some(number));
        }
    }
}
