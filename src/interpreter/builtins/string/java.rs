//! The methods of `java.lang.String` that CFML code calls. Positions here count from 0.

use super::case::{self, ANY_CASE, EXACT};
use super::layout::{self, shorten};
use super::parts::{self, character, unit};
use crate::interpreter::builtins::Receiver::String as Str;
use crate::interpreter::builtins::{Builtin, builtin, encoding, regex};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Result, Value};

/// Declares a function that has only a member form: no plain call can spell its name.
macro_rules! method {
    ($name:literal, [$($required:literal),*], $optional:expr, $run:expr) => {
        builtin(concat!("String.", $name), &["string", $($required),*], &$optional, $run)
            .members(&[Str.member($name)])
    };
}

pub const METHODS: &[Builtin] = &[
    method!("charAt", ["index"], [], char_at),
    method!("codePointAt", ["index"], [], code_point_at),
    method!("compareTo", ["other"], [], compare_to::<EXACT>),
    method!("compareToIgnoreCase", ["other"], [], compare_to::<ANY_CASE>),
    method!("hasPrefix", ["prefix"], ["ignoreCase"], |_, args| has_part(args, |a, b| a
        .starts_with(b))),
    method!("hasSuffix", ["suffix"], ["ignoreCase"], |_, args| has_part(args, |a, b| a
        .ends_with(b))),
    method!("concat", ["other"], [], concat),
    method!("contains", ["other"], [], |_, args| test(args, |a, b| a.contains(b))),
    method!("endsWith", ["suffix"], [], |_, args| test(args, |a, b| a.ends_with(b))),
    method!("equals", ["other"], [], equals),
    method!("equalsIgnoreCase", ["other"], [], |_, args| test(args, case::equal::<ANY_CASE>)),
    method!("getBytes", [], ["charset"], encoding::to_bytes),
    method!("hashCode", [], [], hash_code),
    method!("indexOf", ["other"], ["fromIndex"], index_of),
    method!("intern", [], [], |_, args| args.get(0)),
    method!("isBlank", [], [], |_, args| Ok(args.get::<Text>(0)?.trim().is_empty().into())),
    method!("isEmpty", [], [], |_, args| Ok(args.get::<Text>(0)?.is_empty().into())),
    method!("lastIndexOf", ["other"], ["fromIndex"], last_index_of),
    method!("length", [], [], parts::len),
    method!("matches", ["regex"], [], regex::java::matches),
    method!("repeat", ["count"], [], layout::repeat),
    method!("replaceAll", ["regex", "replacement"], [], regex::java::replace_all),
    method!("replaceFirst", ["regex", "replacement"], [], regex::java::replace_first),
    method!("split", ["regex"], ["limit"], regex::java::split),
    method!("startsWith", ["prefix"], ["offset"], starts_with),
    method!("strip", [], [], |_, args| shorten(args, str::trim)),
    method!("stripLeading", [], [], |_, args| shorten(args, str::trim_start)),
    method!("stripTrailing", [], [], |_, args| shorten(args, str::trim_end)),
    method!("substring", ["beginIndex"], ["endIndex"], substring),
    method!("toCharArray", [], [], to_char_array),
    method!("toLowerCase", [], [], case::lower),
    method!("toString", [], [], |_, args| args.get::<Text>(0).map(Value::from)),
    method!("toUpperCase", [], [], case::upper),
];

#[inline]
fn test(args: &Args, holds: impl FnOnce(&str, &str) -> bool) -> Result<Value> {
    let (a, b): (Text, Text) = args.unpack()?;
    Ok(holds(&a, &b).into())
}

#[cold]
fn out_of_bounds(what: String, text: &Text) -> Error {
    let message = format!("{what} out of bounds for length {}", text.units());
    Error::new("java.lang.StringIndexOutOfBoundsException", message)
}

/// The string and a position in it, with the UTF-16 unit that is there.
fn indexed(args: &Args) -> Result<(Text, usize, u16)> {
    let (text, index): (Text, i64) = args.unpack()?;
    let unit = unit(&text, index).ok_or_else(|| out_of_bounds(format!("Index {index}"), &text))?;
    Ok((text, index as usize, unit))
}

fn char_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, index, _) = indexed(args)?;
    Ok(text.slice(index..index + 1).into())
}

fn code_point_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, index, unit) = indexed(args)?;
    let whole = text.slice(index..index + 1).chars().next();
    Ok(whole.map_or(i32::from(unit), |c| c as i32).into())
}

fn substring(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, start, end): (Text, i64, Option<i64>) = args.unpack()?;
    let length = text.units() as i64;
    let end = end.unwrap_or(length);
    if start < 0 || start > end || end > length {
        return Err(out_of_bounds(format!("Range [{start}, {end})"), &text));
    }
    Ok(text.slice(start as usize..end as usize).into())
}

fn index(text: &Text, byte: Option<usize>) -> Value {
    byte.map_or(-1, |byte| text.unit_at(byte) as i64).into()
}

/// The arguments of a search, in which a number is the code of a character.
fn sought(args: &Args) -> Result<(Text, Text, Option<i64>)> {
    let wanted = match args.value(1) {
        Value::Number(code) => character(char::from_u32(code.get() as u32).unwrap_or_default()),
        other => other.clone(),
    };
    Ok((args.get(0)?, wanted.to_text()?, args.get(2)?))
}

fn index_of(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, wanted, from) = sought(args)?;
    let from = text.byte_at(from.unwrap_or(0).max(0) as usize);
    Ok(index(&text, case::search::<EXACT>(&text, &wanted, from).map(|found| found.start)))
}

fn last_index_of(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, wanted, until) = sought(args)?;
    let until = usize::try_from(until.unwrap_or(i64::MAX)).ok().map(|unit| text.byte_at(unit));
    Ok(index(&text, until.and_then(|until| case::search_back::<EXACT>(&text, &wanted, until))))
}

fn starts_with(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, prefix, offset): (Text, Text, Option<i64>) = args.unpack()?;
    let offset = usize::try_from(offset.unwrap_or(0)).ok().filter(|&at| at <= text.units());
    Ok(offset.is_some_and(|at| text[text.byte_at(at)..].starts_with(&*prefix)).into())
}

fn equals(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    Ok(matches!(args.value(1), Value::Text(other) if *other == text).into())
}

/// The difference of the first units that differ, or else of the lengths.
fn compare_to<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let fold = |text: Text| if CASE == EXACT { text } else { text.to_lowercase().into() };
    let (a, b) = (fold(args.get(0)?), fold(args.get(1)?));
    Ok(match a.encode_utf16().zip(b.encode_utf16()).find(|(x, y)| x != y) {
        Some((x, y)) => (i64::from(x) - i64::from(y)).into(),
        None => (a.units() as i64 - b.units() as i64).into(),
    })
}

fn concat(_: &mut Frame, args: &Args) -> Result<Value> {
    let (mut head, tail): (Text, Text) = args.unpack()?;
    Error::check_bytes(head.len() + tail.len())?;
    head.push_str(&tail);
    Ok(head.into())
}

fn hash_code(_: &mut Frame, args: &Args) -> Result<Value> {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    Ok(args.get::<Text>(0)?.encode_utf16().fold(0, step).into())
}

fn to_char_array(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    Error::check_elements(text.units())?;
    Ok(text.chars().map(character).collect::<Array>().into())
}

fn has_part(args: &Args, has: fn(&str, &str) -> bool) -> Result<Value> {
    let (text, part, any_case): (Text, Text, bool) = args.unpack()?;
    Ok(if any_case { has(&text.to_lower(), &part.to_lower()) } else { has(&text, &part) }.into())
}
