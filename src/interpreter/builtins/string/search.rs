//! Finding one string in another, and comparing two.

use std::cmp::Ordering;

use super::case::{EXACT, search, search_back};
use super::from_zero;
use crate::interpreter::builtins::Shortcut;
use crate::interpreter::{Args, Frame};
use crate::text::{Text, caseless_cmp};
use crate::value::{Result, Value};

/// A byte offset as CFML reports it: counted from 1, and 0 for none.
#[inline]
fn position(text: &Text, byte: Option<usize>) -> Value {
    byte.map_or(0, |byte| text.unit_at(byte) + 1).into()
}

pub fn find<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (wanted, text, start): (Text, Text, Option<i64>) = args.unpack()?;
    if wanted.is_empty() {
        return Ok(start.unwrap_or(i64::from(CASE == EXACT)).into());
    }
    let from = start.map_or(0, |_| text.byte_at(from_zero(start)));
    Ok(position(&text, search::<CASE>(&text, &wanted, from).map(|found| found.start)))
}

/// The shortcut of [`find`].
pub const fn from_start<const CASE: bool>() -> Shortcut {
    Shortcut::Binary(|wanted, text| {
        let (wanted, text) = (wanted.as_text().filter(|it| !it.is_empty())?, text.as_text()?);
        Some(position(text, search::<CASE>(text, wanted, 0).map(|found| found.start)))
    })
}

pub fn find_last<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (wanted, text, start): (Text, Text, Option<i64>) = args.unpack()?;
    let until = match start {
        Some(start) if wanted.is_empty() => return Ok(start.into()),
        Some(..1) => return Ok(0.into()),
        Some(_) => text.byte_at(from_zero(start)),
        None => text.len(),
    };
    Ok(position(&text, search_back::<CASE>(&text, &wanted, until)))
}

pub fn find_one_of(_: &mut Frame, args: &Args) -> Result<Value> {
    let (set, text, start): (Text, Text, Option<i64>) = args.unpack()?;
    let from = text.byte_at(from_zero(start));
    Ok(position(&text, text[from..].find(|c| set.contains(c)).map(|offset| from + offset)))
}

pub fn compare<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (a, b): (Text, Text) = args.unpack()?;
    let order = if CASE == EXACT { utf16_order(&a, &b) } else { caseless_cmp(&a, &b) };
    Ok((order as i32).into())
}

#[inline]
fn utf16_order(a: &str, b: &str) -> Ordering {
    let common = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    let start = a.floor_char_boundary(common);
    a[start..].encode_utf16().cmp(b[start..].encode_utf16())
}

pub fn soundex(_: &mut Frame, args: &Args) -> Result<Value> {
    /// The digit of each letter. A vowel's 0 parts equal digits, while `H` and `W` are not heard.
    const DIGITS: &[u8; 26] = b"0123012-02245501262301-202";
    let digit = |letter: u8| char::from(DIGITS[usize::from(letter - b'A')]);
    let text: Text = args.get(0)?;
    let mut letters = text.bytes().filter(u8::is_ascii_alphabetic).map(|b| b.to_ascii_uppercase());
    let Some(first) = letters.next() else { return Ok(Text::default().into()) };
    let mut previous = digit(first);
    let digits: String = letters
        .map(digit)
        .filter(|&digit| digit != '-' && digit != std::mem::replace(&mut previous, digit))
        .filter(|&digit| digit != '0')
        .take(3)
        .collect();
    Ok(format!("{}{digits:0<3}", char::from(first)).into())
}
