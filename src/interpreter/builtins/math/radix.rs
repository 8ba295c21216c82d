//! Whole numbers in other bases than ten.

use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

fn radix(args: &Args) -> Result<u32> {
    match args.get::<i64>(1)? {
        radix @ 2..=36 => Ok(radix as u32),
        _ => Err(args.invalid(1, "radix must be between 2 and 36")),
    }
}

fn named_radix(args: &Args) -> Result<u32> {
    let name = keyword(&args.get::<Text>(1)?);
    let known = [("bin", 2), ("oct", 8), ("dec", 10), ("hex", 16)];
    let radix = known.iter().find(|(start, _)| name.starts_with(start)).map(|(_, radix)| *radix);
    radix.ok_or_else(|| {
        args.invalid(1, format_args!("invalid value [{name}], valid values are [bin,oct,dec,hex]"))
    })
}

fn read(digits: &str, radix: u32) -> Result<Value> {
    i64::from_str_radix(digits, radix).map(Value::from).map_err(|_| {
        let message = format!("For input string: \"{digits}\" under radix {radix}");
        Error::new("java.lang.NumberFormatException", message)
    })
}

fn digits(number: u32, radix: u32) -> String {
    let quotients = std::iter::successors(Some(number), |n| (*n >= radix).then(|| n / radix));
    let digits: Vec<_> = quotients.filter_map(|n| char::from_digit(n % radix, radix)).collect();
    digits.iter().rev().collect()
}

/// In bases 2 and 16, a negative number shows its 32 bits.
pub fn format(_: &mut Frame, args: &Args) -> Result<Value> {
    let radix = radix(args)?;
    let number = i32::try_from(args.get::<i64>(0)?)
        .map_err(|_| args.invalid(0, "it must be between -2147483648 and 2147483647"))?;
    Ok(if number < 0 && radix != 2 && radix != 16 {
        format!("-{}", digits(number.unsigned_abs(), radix)).into()
    } else {
        digits(number.cast_unsigned(), radix).into()
    })
}

pub fn input(_: &mut Frame, args: &Args) -> Result<Value> {
    let text = keyword(&args.get::<Text>(0)?);
    read(text.strip_prefix("0x").unwrap_or(&text), radix(args)?)
}

pub fn to_numeric(_: &mut Frame, args: &Args) -> Result<Value> {
    let radix = match args.value(1) {
        Value::Null => return args.value(0).to_number().map(Value::from),
        given if given.is_numeric() => radix(args)?,
        _ => named_radix(args)?,
    };
    read(&args.get::<Text>(0)?, radix)
}

/// Without a radix, `0x` or `#` starts a hexadecimal number, and `0` an octal one.
pub fn parse(_: &mut Frame, args: &Args) -> Result<Value> {
    let text = keyword(&args.get::<Text>(0)?);
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix('#'));
    let radix = match args.value(1) {
        Value::Null if hexadecimal.is_some() => 16,
        Value::Null if text.starts_with('0') && !text.contains('.') => 8,
        Value::Null => 10,
        _ => named_radix(args)?,
    };
    match radix {
        8 if text.contains('9') => {
            Err(Error::expression("Digit [9] is out of range for an octal number"))
        }
        10 => Value::from(text).to_number().map(Value::from),
        16 => read(hexadecimal.unwrap_or(&text), radix),
        _ => read(&text, radix),
    }
}
