//! Numbers and booleans for display, as they are written in the United States.

use std::iter::repeat_n;

use super::half_up;
use crate::heap::push_str;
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
        let (whole, fraction) = scaled.split_at(scaled.len().saturating_sub(decimals));
        push_str(&mut digits, if whole.is_empty() { "0" } else { whole });
        if decimals > 0 {
            digits.push('.');
            digits.extend(repeat_n('0', decimals - fraction.len()));
            push_str(&mut digits, fraction);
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

fn with_commas(digits: String) -> String {
    let whole = digits.bytes().position(|byte| byte == b'.').unwrap_or(digits.len());
    if whole <= 3 {
        return digits;
    }
    let mut result = String::with_capacity(digits.len() + whole / 3);
    let mut start = 0;
    for end in ((whole - 1) % 3 + 1..whole).step_by(3) {
        push_str(&mut result, &digits[start..end]);
        result.push(',');
        start = end;
    }
    push_str(&mut result, &digits[start..]);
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
    let digits = with_commas(fixed(amount, 2, Tie::AsStored));
    Ok(if amount < 0.0 { format!("-{digits}") } else { digits }.into())
}

pub fn dollar(_: &mut Frame, args: &Args) -> Result<Value> {
    let amount = amount(args)?;
    let digits = with_commas(fixed(amount + NUDGE, 2, Tie::AsStored));
    Ok(Value::from(match args.get(1)? {
        _ if amount >= 0.0 => format!("${digits}"),
        Some(false) => format!("-${digits}"),
        _ => format!("(${digits})"),
    }))
}

pub fn currency(_: &mut Frame, args: &Args) -> Result<Value> {
    check_locale(args, 2)?;
    let amount = amount(args)?;
    let digits = with_commas(fixed(amount, 2, Tie::AsWritten));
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
            format!("{sign}{}", with_commas(whole.abs().to_string()))
        }
        mask if mask.eq_ignore_ascii_case("hex") => format!("{:x}", amount as i32),
        mask if mask.eq_ignore_ascii_case("roman") => roman(amount as i64)
            .ok_or_else(|| args.invalid(0, "a roman value must be between 1 and 3999"))?,
        mask => match Mask::read(mask) {
            Err(c) => {
                let why = format_args!("invalid character [{c}], valid are [{MASK_CHARACTERS}]");
                return Err(args.invalid(1, why));
            }
            Ok(mask) => mask.format(amount),
        },
    }))
}

const MASK_CHARACTERS: &str = "_9.0()+-,LC$^";

/// What the mask of `numberFormat` asks for.
#[derive(Default)]
struct Mask {
    whole_places: usize,
    /// `None` without a point.
    decimals: Option<usize>,
    leading_zeros: bool,
    commas: bool,
    brackets: bool,
    plus: bool,
    minus: bool,
    dollar: bool,
    /// `L` or `C`.
    alignment: Option<char>,
}

impl Mask {
    /// Fails with the first character that has no meaning.
    fn read(text: &str) -> Result<Self, char> {
        let mut mask = Self::default();
        for symbol in text.chars() {
            match symbol {
                '_' | '9' | '0' if let Some(decimals) = &mut mask.decimals => *decimals += 1,
                '_' | '9' | '0' => {
                    mask.whole_places += 1;
                    mask.leading_zeros |= symbol == '0';
                }
                '.' => mask.decimals = mask.decimals.or(Some(0)),
                ',' => mask.commas = true,
                '(' | ')' => mask.brackets = true,
                '+' => mask.plus = true,
                '-' => mask.minus = true,
                '$' => mask.dollar = true,
                'L' | 'C' => mask.alignment = Some(symbol),
                '^' => {}
                _ => return Err(symbol),
            }
        }
        Ok(mask)
    }

    fn format(&self, amount: f64) -> String {
        let decimals = self.decimals.unwrap_or(0);
        let amount = if decimals < 12 { amount + NUDGE } else { amount };
        let mut digits = fixed(amount, decimals, Tie::AsStored);
        if self.decimals == Some(0) {
            digits.push('.');
        }
        let width = self.whole_places + self.decimals.map_or(0, |decimals| decimals + 1);
        if self.leading_zeros && width > digits.len() {
            let mut padded = String::with_capacity(width);
            padded.extend(repeat_n('0', width - digits.len()));
            digits = padded + &digits;
        }
        if self.commas {
            digits = with_commas(digits);
        }

        let in_brackets = amount < 0.0 && self.brackets;
        let sign = match amount < 0.0 {
            true if in_brackets && !self.plus => "",
            true => "-",
            false if self.plus => "+",
            false => "",
        };
        let (open, close) = if in_brackets { ("(", ")") } else { ("", "") };
        let spare = width.saturating_sub(digits.len());
        let (before, after) = match self.alignment {
            Some('L') => (0, spare),
            Some(_) if spare > 0 => (spare / 2 + 1, spare / 2 + 1),
            _ => (spare, 0),
        };
        let room_for_minus = usize::from(self.minus && (sign != "-" || self.plus));
        let mut result = String::with_capacity(width.max(digits.len()) + 8);
        result.extend(repeat_n(' ', before + room_for_minus));
        for part in [if self.dollar { "$" } else { "" }, sign, open, &digits] {
            push_str(&mut result, part);
        }
        result.extend(repeat_n(' ', after));
        result + close
    }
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
