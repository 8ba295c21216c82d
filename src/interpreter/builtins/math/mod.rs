//! Arithmetic, bits, random numbers, and numbers as text.

mod bits;
mod format;
mod parse;
mod radix;
pub(super) mod random;

use super::Receiver::{Boolean, Number, String as Str};
use super::{Builtin, Shortcut, builtin};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value, number};
use format::Tie;

/// Declares a function that has a result for every number, with its member form and its shortcut.
macro_rules! total {
    ($name:literal, $operation:expr) => {
        builtin($name, &["number"], &[], |_, args| unary(args, $operation))
            .members(&[Number.member($name)])
            .shortcut(Shortcut::Unary(|value| {
                value.exact_number().map($operation).map(Value::from)
            }))
    };
}

macro_rules! total_of_two {
    ($name:literal, $operation:path) => {
        builtin($name, &["number1", "number2"], &[], |_, args| {
            Ok($operation(args.get(0)?, args.get(1)?).into())
        })
        .members(&[Number.member($name)])
        .shortcut(Shortcut::Binary(|a, b| {
            Some($operation(a.exact_number()?, b.exact_number()?).into())
        }))
    };
}

pub const FUNCTIONS: &[Builtin] = &[
    total!("abs", f64::abs),
    builtin("acos", &["number"], &[], |_, args| arc(args, f64::acos))
        .members(&[Number.member("acos")]),
    builtin("asin", &["number"], &[], |_, args| arc(args, f64::asin))
        .members(&[Number.member("asin")]),
    total!("atn", f64::atan),
    total_of_two!("bitAnd", bits::and),
    builtin("bitMaskClear", &["number", "start", "length"], &[], bits::mask_clear)
        .members(&[Number.member("bitMaskClear")]),
    builtin("bitMaskRead", &["number", "start", "length"], &[], bits::mask_read)
        .members(&[Number.member("bitMaskRead")]),
    builtin("bitMaskSet", &["number", "mask", "start", "length"], &[], bits::mask_set)
        .members(&[Number.member("bitMaskSet")]),
    builtin("bitNot", &["number"], &[], bits::not).members(&[Number.member("bitNot")]),
    total_of_two!("bitOr", bits::or),
    builtin("bitSHLN", &["number", "count"], &[], bits::shift_left)
        .members(&[Number.member("bitSHLN")]),
    builtin("bitSHRN", &["number", "count"], &[], bits::shift_right)
        .members(&[Number.member("bitSHRN")]),
    total_of_two!("bitXor", bits::xor),
    builtin("booleanFormat", &["value"], &[], format::true_false)
        .members(&[Boolean.member("booleanFormat")]),
    total!("ceiling", f64::ceil),
    total!("cos", f64::cos),
    builtin("createGUID", &[], &[], random::guid),
    builtin("createULID", &[], &["type", "input1", "input2"], random::ulid),
    builtin("createUniqueId", &[], &["type"], random::unique_id),
    builtin("createUUID", &[], &[], random::uuid),
    builtin("decimalFormat", &["number"], &[], format::decimal),
    total!("decrementValue", |n| n - 1.0),
    builtin("dollarFormat", &["number"], &["useBrackets"], format::dollar),
    total!("exp", f64::exp),
    total!("fix", f64::trunc),
    total!("floor", f64::floor),
    builtin("formatBaseN", &["number", "radix"], &[], radix::format)
        .members(&[Number.member("formatBaseN")]),
    total!("incrementValue", |n| n + 1.0),
    builtin("inputBaseN", &["string", "radix"], &[], radix::input),
    total!("int", int),
    builtin("log", &["number"], &[], |_, args| logarithm(args, f64::ln))
        .members(&[Number.member("log")]),
    builtin("log10", &["number"], &[], |_, args| logarithm(args, f64::log10))
        .members(&[Number.member("log10")]),
    builtin(
        "lsCurrencyFormat",
        &["number|currency_number"],
        &["type", "locale", "useBrackets"],
        format::currency,
    ),
    builtin(
        "lsEuroCurrencyFormat",
        &["number|currency_number"],
        &["type", "locale"],
        format::currency,
    ),
    builtin("lsIsCurrency", &["string"], &["locale", "strict"], |_, args| {
        Ok(parse::money(args)?.is_some().into())
    }),
    builtin("lsIsNumeric", &["string"], &["locale"], |_, args| {
        Ok(parse::number(args)?.is_some().into())
    }),
    builtin("lsParseCurrency", &["string"], &["locale", "strict"], parse::money_as_text),
    builtin("lsParseEuroCurrency", &["string|currency_string"], &["locale"], parse::money_as_text),
    builtin("lsParseNumber", &["string"], &["locale"], |_, args| {
        parse::number(args)?.map(Value::from).ok_or_else(|| parse::unreadable(args, "number"))
    }),
    builtin("lsNumberFormat", &["number"], &["mask", "locale"], format::localized),
    total_of_two!("max", f64::max),
    total_of_two!("min", f64::min),
    builtin("numberFormat", &["number"], &["mask"], format::number)
        .members(&[Number.member("numberFormat"), Str.member("numberFormat")]),
    builtin("parseNumber", &["number"], &["radix"], radix::parse),
    builtin("pi", &[], &[], |_, _| Ok(std::f64::consts::PI.into())),
    builtin("rand", &[], &["algorithm"], random::rand),
    builtin("randomize", &["number"], &["algorithm"], random::randomize),
    builtin("randRange", &["number1", "number2"], &["algorithm"], random::range),
    builtin("round", &["number"], &["precision"], round)
        .shortcut(Shortcut::Unary(|value| Some(half_up(value.exact_number()?).into())))
        .members(&[Number.member("round")]),
    total!("sgn", sign),
    total!("sin", f64::sin),
    builtin("sqr", &["number"], &[], square_root)
        .shortcut(Shortcut::Unary(|value| {
            Some(value.exact_number().filter(|&it| it >= 0.0)?.sqrt().into())
        }))
        .members(&[Number.member("sqr")]),
    total!("tan", f64::tan),
    builtin("toNumeric", &["value"], &["radix"], radix::to_numeric),
    builtin("trueFalseFormat", &["value"], &[], format::true_false),
    builtin("val", &["value|string"], &[], leading_number)
        .shortcut(Shortcut::Unary(|value| {
            Some((number::whole(value.exact_number()?)? as f64).into())
        }))
        .members(&[Str.member("val")]),
    builtin("yesNoFormat", &["value"], &[], format::yes_no)
        .members(&[Boolean.member("yesNoFormat")]),
];

#[inline]
fn unary(args: &Args, operation: impl FnOnce(f64) -> f64) -> Result<Value> {
    Ok(operation(args.get(0)?).into())
}

/// Lucee casts to Java's `int`, which rounds towards zero and stops at the ends of 32 bits.
fn int(number: f64) -> f64 {
    (number as i32).into()
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { 0.0 } else { number.signum() }
}

#[inline]
fn half_up(number: f64) -> f64 {
    let below = number.floor();
    if number - below >= 0.5 { below + 1.0 } else { below }
}

/// To a whole number, a half rounds up. To decimals, it rounds away from zero.
fn round(_: &mut Frame, args: &Args) -> Result<Value> {
    let (number, decimals): (f64, i64) = args.unpack()?;
    if decimals <= 0 || !number.is_finite() {
        return Ok(half_up(number).into());
    }
    // Scaling is exact enough, except near a tie or where a float runs out of digits.
    let scale = 10_f64.powi(decimals.min(16) as i32);
    let scaled = number * scale;
    if decimals < 16 && scaled.abs() < 1e12 && (scaled.abs().fract() - 0.5).abs() > 0.001 {
        return Ok((scaled.round() / scale).into());
    }
    let digits = format::fixed(number, decimals.min(400) as usize, Tie::AsWritten);
    Ok(number::parse(&digits).map_or(number, |rounded| rounded.copysign(number)).into())
}

fn square_root(_: &mut Frame, args: &Args) -> Result<Value> {
    match args.get::<f64>(0)? {
        ..0.0 => {
            Err(Error::expression("invalid argument, function argument must be a positive number"))
        }
        number => Ok(number.sqrt().into()),
    }
}

fn logarithm(args: &Args, operation: fn(f64) -> f64) -> Result<Value> {
    if args.get::<f64>(0)? <= 0.0 {
        let now: Text = args.get(0)?;
        return Err(args.invalid(0, format_args!("value must be a positive number, now {now}")));
    }
    unary(args, operation)
}

fn arc(args: &Args, operation: fn(f64) -> f64) -> Result<Value> {
    if args.get::<f64>(0)?.abs() > 1.0 {
        let now: Text = args.get(0)?;
        return Err(args.invalid(0, format_args!("it must be between -1 and 1, now is [{now}]")));
    }
    unary(args, operation)
}

/// `val`: the number that the text starts with, or 0.
fn leading_number(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let text = text.trim_start_matches(super::string::is_blank);
    let bytes = text.as_bytes();
    let digits_end =
        |start: usize| start + bytes[start..].iter().take_while(|it| it.is_ascii_digit()).count();
    let point = digits_end(usize::from(matches!(bytes, [b'+' | b'-', ..])));
    let end = if bytes.get(point) == Some(&b'.') { digits_end(point + 1) } else { point };
    Ok(number::parse(&text[..end]).unwrap_or(0.0).into())
}
