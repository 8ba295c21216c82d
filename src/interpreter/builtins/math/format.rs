//! Numbers and booleans for display, as they are written in the United States.

use super::half_up;
use crate::interpreter::builtins::keyword;
use crate::interpreter::builtins::string::check_locale;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Result, Value};

/// Lucee adds this, so that a half which is stored a little short still rounds up.
const NUDGE: f64 = 1e-12;

/// Whether 1.005 is a tie, which rounds up. As stored, it is a little less.
#[derive(Clone, Copy)]
pub enum Tie {
    AsWritten,
    AsStored,
}

/// The digits of a number without its sign, with so many decimals.
pub fn fixed(number: f64, decimals: usize, tie: Tie) -> String {
    let number = number.abs();
    if let Some(scaled) = scaled_to_whole(number, decimals) {
        let mut digits = String::with_capacity(32);
        let mut buffer = itoa::Buffer::new();
        let scaled = buffer.format(scaled);
        digits.extend(std::iter::repeat_n('0', (decimals + 1).saturating_sub(scaled.len())));
        digits.push_str(scaled);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        return digits;
    }
    let shortest = number.to_string();
    let (whole, fraction) = shortest.split_once('.').unwrap_or((&shortest, ""));
    if fraction.len() <= decimals {
        let point = if decimals > 0 { "." } else { "" };
        return [whole, point, fraction, &"0".repeat(decimals - fraction.len())].concat();
    }
    let is_tie = &fraction[decimals..] == "5"
        && match tie {
            Tie::AsWritten => true,
            Tie::AsStored => (number * 2_f64.powi(fraction.len() as i32)).fract() == 0.0,
        };
    format!("{:.decimals$}", if is_tie { number.next_up() } else { number })
}

/// The digits as a whole number, where multiplying finds them: not near a tie, and with digits to spare.
fn scaled_to_whole(number: f64, decimals: usize) -> Option<u64> {
    let scaled = number * [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].get(decimals)?;
    let rounded = (scaled + 0.5) as u64;
    (scaled < 1e12 && (rounded as f64 - scaled).abs() < 0.499).then_some(rounded)
}

fn with_commas(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut result = String::with_capacity(digits.len() + whole / 3);
    for (index, digit) in digits.char_indices() {
        if (1..whole).contains(&index) && (whole - index).is_multiple_of(3) {
            result.push(',');
        }
        result.push(digit);
    }
    result
}

fn is_empty_text(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.is_empty())
}

/// The first argument, where an empty string is 0.
fn amount(args: &Args) -> Result<f64> {
    if is_empty_text(args.value(0)) { Ok(0.0) } else { args.get(0) }
}

pub fn decimal(_: &mut Frame, args: &Args) -> Result<Value> {
    let amount = half_up(amount(args)? * 100.0) / 100.0;
    let digits = with_commas(&fixed(amount, 2, Tie::AsStored));
    Ok(if amount < 0.0 { format!("-{digits}") } else { digits }.into())
}

pub fn dollar(_: &mut Frame, args: &Args) -> Result<Value> {
    let amount = amount(args)?;
    let digits = with_commas(&fixed(amount + NUDGE, 2, Tie::AsStored));
    Ok(Value::from(match args.get(1)? {
        _ if amount >= 0.0 => format!("${digits}"),
        Some(false) => format!("-${digits}"),
        _ => format!("(${digits})"),
    }))
}

pub fn currency(_: &mut Frame, args: &Args) -> Result<Value> {
    check_locale(args, 2)?;
    let amount = amount(args)?;
    let digits = with_commas(&fixed(amount, 2, Tie::AsWritten));
    let (open, close) = match args.get(3)? {
        _ if amount >= 0.0 => ("", ""),
        Some(false) => ("-", ""),
        _ => ("(", ")"),
    };
    Ok(Value::from(match keyword(&args.get::<Text>(1)?).as_str() {
        "" | "local" => format!("{open}${digits}{close}"),
        "international" => format!("USD {open}{digits}{close}"),
        "none" => format!("{open}{digits}{close}"),
        _ => return Err(args.invalid(1, "valid types are [local, international, none]")),
    }))
}

pub fn localized(frame: &mut Frame, args: &Args) -> Result<Value> {
    check_locale(args, 2).and_then(|()| number(frame, args))
}

pub fn number(_: &mut Frame, args: &Args) -> Result<Value> {
    let (amount, mask) = (amount(args)?, args.get::<Option<Text>>(1)?);
    Ok(Value::from(match mask.as_deref().unwrap_or(",") {
        "" => return Err(args.invalid(1, "mask can't be an empty value")),
        "," => {
            let whole = (amount + NUDGE).round_ties_even();
            let sign = if whole.is_sign_negative() { "-" } else { "" };
            format!("{sign}{}", with_commas(&whole.abs().to_string()))
        }
        mask if mask.eq_ignore_ascii_case("hex") => format!("{:x}", amount as i32),
        mask if mask.eq_ignore_ascii_case("roman") => roman(amount as i64)
            .ok_or_else(|| args.invalid(0, "a roman value must be between 1 and 3999"))?,
        mask => match mask.chars().find(|&c| !MASK_CHARACTERS.contains(c)) {
            Some(c) => {
                let why = format_args!("invalid character [{c}], valid are [{MASK_CHARACTERS}]");
                return Err(args.invalid(1, why));
            }
            None => masked(amount, mask),
        },
    }))
}

const MASK_CHARACTERS: &str = "_9.0()+-,LC$^";

fn masked(amount: f64, mask: &str) -> String {
    let has = |symbol: char| mask.contains(symbol);
    let places = |part: &str| part.matches(['_', '9', '0']).count();
    let (whole, fraction) = mask.split_once('.').unwrap_or((mask, ""));
    let decimals = places(fraction);
    let amount = if decimals < 12 { amount + NUDGE } else { amount };

    let mut digits = fixed(amount, decimals, Tie::AsStored);
    if has('.') && decimals == 0 {
        digits.push('.');
    }
    let width = places(whole) + usize::from(has('.')) + decimals;
    if whole.contains('0') {
        digits.insert_str(0, &"0".repeat(width.saturating_sub(digits.len())));
    }
    if has(',') {
        digits = with_commas(&digits);
    }

    let in_brackets = amount < 0.0 && mask.contains(['(', ')']);
    let sign = match amount < 0.0 {
        true if in_brackets && !has('+') => "",
        true => "-",
        false if has('+') => "+",
        false => "",
    };
    let (open, close) = if in_brackets { ("(", ")") } else { ("", "") };
    let spare = width.saturating_sub(digits.len());
    let (before, after) = match mask.rmatches(['L', 'C']).next() {
        Some("L") => (0, spare),
        Some(_) if spare > 0 => (spare / 2 + 1, spare / 2 + 1),
        _ => (spare, 0),
    };
    let before = " ".repeat(before + usize::from(has('-') && (sign != "-" || has('+'))));
    let (dollar, after) = (if has('$') { "$" } else { "" }, " ".repeat(after));
    format!("{before}{dollar}{sign}{open}{digits}{after}{close}")
}

fn roman(number: i64) -> Option<String> {
    const NUMERALS: [&str; 13] =
        ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
    const WORTH: [usize; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut left = (1..4000).contains(&number).then_some(number as usize)?;
    let mut result = String::new();
    for (numeral, worth) in NUMERALS.into_iter().zip(WORTH) {
        result.push_str(&numeral.repeat(left / worth));
        left %= worth;
    }
    Some(result)
}

fn truth(args: &Args) -> Result<bool> {
    Ok(!is_empty_text(args.value(0)) && args.get(0)?)
}

pub fn yes_no(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(if truth(args)? { "Yes" } else { "No" }.into())
}

pub fn true_false(_: &mut Frame, args: &Args) -> Result<Value> {
    Value::from(truth(args)?).to_text().map(Value::from)
}
