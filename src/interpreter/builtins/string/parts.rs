//! Measuring a string, and taking parts of it by position.

use super::bad_parameter;
use crate::interpreter::builtins::Shortcut;
use crate::interpreter::builtins::list::List;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Error, Result, Value, number};

pub const LENGTH: Shortcut =
    Shortcut::Unary(|value| Some((value.as_text()?.units() as i32).into()));

pub const MIDDLE: Shortcut = Shortcut::Ternary(|text, start, count| {
    let whole = |value: &Value| usize::try_from(number::whole(value.exact_number()?)?).ok();
    let start = whole(start)?.checked_sub(1)?;
    Some(text.as_text()?.slice(start..start.checked_add(whole(count)?)?).into())
});

pub const FIRST_UNIT: Shortcut =
    Shortcut::Unary(|text| Some(i32::from(unit(text.as_text()?, 0)?).into()));

pub const CHARACTER: Shortcut = Shortcut::Unary(|code| {
    let code = u8::try_from(number::whole(code.exact_number()?)?).ok().filter(|&code| code > 0)?;
    Some(character(code.into()))
});

pub fn len(_: &mut Frame, args: &Args) -> Result<Value> {
    match args.value(0) {
        Value::Text(text) => Ok((text.units() as i64).into()),
        _ => length(args).map(Value::from),
    }
}

/// The length of the first argument, whatever its type.
#[inline(never)]
pub fn length(args: &Args) -> Result<usize> {
    let measure = |value: &Value| match value {
        Value::Array(array) => Some(array.len()),
        Value::Query(query) => Some(query.row_count()),
        Value::Binary(bytes) => Some(bytes.len()),
        other => match other.as_struct() {
            Some(keys) => Some(keys.len()),
            None => other.to_text().ok().map(|text| text.units()),
        },
    };
    let value = args.value(0);
    measure(value).ok_or_else(|| {
        args.invalid(0, format_args!("this type [{}] has no length", value.type_name()))
    })
}

pub fn left(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, count): (Text, i64) = args.unpack()?;
    if count == 0 {
        return Err(Error::expression(format!(
            "parameter 2 of the function left can not be 0 for the string [{text}]"
        )));
    }
    Ok(text.slice(0..kept(&text, count)).into())
}

pub fn right(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, count): (Text, i64) = args.unpack()?;
    if count == 0 {
        return Err(Error::expression("parameter 2 of the function right can not be 0"));
    }
    Ok(text.part(text.byte_at(text.units() - kept(&text, count))..text.len()).into())
}

/// How much `left` or `right` keeps. A negative count says how much to drop, unless that is all.
#[inline]
fn kept(text: &Text, count: i64) -> usize {
    match (count.unsigned_abs() as usize, text.units()) {
        (size, whole) if size >= whole => whole,
        (size, whole) if count < 0 => whole - size,
        (size, _) => size,
    }
}

pub fn mid(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, start, count): (Text, i64, Option<i64>) = args.unpack()?;
    if start < 1 {
        return Err(bad_parameter(args, 1, start, "a positive integer"));
    }
    let count = match count {
        None | Some(-1) => text.units(),
        Some(count @ 0..) => count as usize,
        Some(count) => {
            let rule = "a non-negative integer or -1 (for string length)";
            return Err(bad_parameter(args, 2, count, rule));
        }
    };
    let start = start as usize - 1;
    Ok(text.slice(start..start + count).into())
}

pub fn insert(_: &mut Frame, args: &Args) -> Result<Value> {
    let (part, text, after): (Text, Text, i64) = args.unpack()?;
    let length = text.units();
    if !(0..=length as i64).contains(&after) {
        return Err(Error::expression(format!(
            "third parameter of the function insert, must be between 0 and {length} now [{after}]"
        )));
    }
    Error::check_bytes(text.len() + part.len())?;
    let (head, tail) = text.split_at(text.byte_at(after as usize));
    Ok([head, &part, tail].concat().into())
}

pub fn remove(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, start, count): (Text, i64, i64) = args.unpack()?;
    if !(1..=text.units() as i64).contains(&start) {
        let rule = "a greater 0 and less than the length of the first parameter";
        return Err(bad_parameter(args, 1, start, rule));
    }
    if count < 0 {
        return Err(bad_parameter(args, 2, count, "a non-negative integer"));
    }
    let start = start as usize - 1;
    Ok([&text[..text.byte_at(start)], &text[text.byte_at(start + count as usize)..]]
        .concat()
        .into())
}

/// The UTF-16 unit at a position that counts from 0.
#[inline]
pub fn unit(text: &Text, position: i64) -> Option<u16> {
    if position == 0 {
        return text.encode_utf16().next();
    }
    let position = usize::try_from(position).ok().filter(|&at| at < text.units())?;
    let byte = text.byte_at(position);
    if text.unit_at(byte) == position {
        text[byte..].encode_utf16().next()
    } else {
        text.slice(position - 1..position).encode_utf16().last()
    }
}

pub fn asc(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, position): (Text, Option<i64>) = args.unpack()?;
    Ok(unit(&text, position.unwrap_or(1).saturating_sub(1)).map_or(0, i32::from).into())
}

pub fn chr(_: &mut Frame, args: &Args) -> Result<Value> {
    match args.get(0)? {
        0 => Ok(Text::default().into()),
        code @ ..0 => Err(bad_parameter(args, 0, code, "a non-negative integer")),
        code => {
            let known = u32::try_from(code).ok().and_then(char::from_u32);
            Ok(character(known.unwrap_or(char::REPLACEMENT_CHARACTER)))
        }
    }
}

#[inline]
pub fn character(c: char) -> Value {
    Text::character(c).into()
}

pub fn span_including(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, set): (Text, Text) = args.unpack()?;
    Ok(text.split(|c| !set.contains(c)).next().unwrap_or_default().into())
}

pub fn span_excluding(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, set): (Text, Text) = args.unpack()?;
    Ok(text.split(|c| set.contains(c)).next().unwrap_or_default().into())
}

pub fn token(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, index, delimiters): (Text, i64, Option<Text>) = args.unpack()?;
    if index < 1 {
        return Err(args.invalid(1, format_args!("index must be a positive number now ({index})")));
    }
    let list = List::new(text, delimiters.unwrap_or_else(|| literal!("\r\n\t ").clone()));
    Ok(list.get(index).map_or("", |span| &list.text[span]).into())
}
