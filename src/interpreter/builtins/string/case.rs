//! Changing letter case, and comparing and searching with or without regard to it.

use std::ops::Range;

use crate::interpreter::{Args, Frame};
use crate::text::{Text, caseless_eq};
use crate::value::{Result, Value};

/// The two values of the `CASE` parameter, which makes `find` and `findNoCase` one function. They
/// are no enum because a const parameter cannot be one.
pub const EXACT: bool = true;
pub const ANY_CASE: bool = false;

#[inline]
pub fn equal<const CASE: bool>(a: &str, b: &str) -> bool {
    match CASE {
        EXACT => a == b,
        ANY_CASE => (a.len() == b.len() || !b.is_ascii()) && caseless_eq(a, b),
    }
}

/// The bytes of the first occurrence of `wanted` at or after the byte `from`.
#[inline]
pub fn search<const CASE: bool>(text: &str, wanted: &str, from: usize) -> Option<Range<usize>> {
    let rest = &text.as_bytes()[from..];
    let offset = match wanted.as_bytes() {
        [] => Some(0),
        &[byte] if CASE == EXACT => memchr::memchr(byte, rest),
        bytes if CASE == EXACT => memchr::memmem::find(rest, bytes),
        bytes @ [first, ..] if bytes.is_ascii() => {
            let (lower, upper) = (first.to_ascii_lowercase(), first.to_ascii_uppercase());
            let is_there = |&at: &usize| {
                rest[at..].get(..bytes.len()).is_some_and(|part| part.eq_ignore_ascii_case(bytes))
            };
            // `memchr` takes a while to get going.
            match rest.len().checked_sub(bytes.len())? {
                last @ ..16 => {
                    (0..=last).filter(|&at| rest[at] | 0x20 == lower | 0x20).find(is_there)
                }
                _ => memchr::memchr2_iter(lower, upper, rest).find(is_there),
            }
        }
        _ => {
            let first = wanted.as_bytes()[0];
            // A letter beyond ASCII may start with another byte in its other case.
            let may_start = |byte: &u8| match first {
                ..0x80 => byte.eq_ignore_ascii_case(&first),
                _ => *byte >= 0xC0,
            };
            let mut starts = (0..rest.len()).filter(|&at| may_start(&rest[at]));
            starts.find(|&at| starts_with::<CASE>(&text[from + at..], wanted))
        }
    };
    offset.map(|offset| from + offset..from + offset + wanted.len())
}

/// The last byte offset, up to `until`, at which `wanted` starts.
pub fn search_back<const CASE: bool>(text: &str, wanted: &str, until: usize) -> Option<usize> {
    (0..=until).rev().find(|&at| text.get(at..).is_some_and(|t| starts_with::<CASE>(t, wanted)))
}

fn starts_with<const CASE: bool>(text: &str, wanted: &str) -> bool {
    text.get(..wanted.len()).is_some_and(|start| equal::<CASE>(start, wanted))
}

pub fn lower(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(args.get::<Text>(0)?.to_lower().into())
}

pub fn upper(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(args.get::<Text>(0)?.to_upper().into())
}

pub fn upper_first(_: &mut Frame, args: &Args) -> Result<Value> {
    let (mut text, every_word, calm): (Text, Option<bool>, Option<bool>) = args.unpack()?;
    if calm == Some(true) && !text.chars().any(char::is_lowercase) {
        text = text.to_lowercase().into();
    }
    let every_word = every_word == Some(true);
    let mut result = String::with_capacity(text.len());
    let mut starts_word = true;
    for c in text.chars() {
        if every_word && c.is_whitespace() {
            if !result.is_empty() && !result.ends_with(' ') {
                result.push(' ');
            }
        } else if starts_word {
            result.extend(c.to_uppercase());
        } else {
            result.push(c);
        }
        starts_word = every_word && (c.is_whitespace() || ".-()".contains(c));
    }
    Ok(result.into())
}
