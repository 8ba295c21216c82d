//! Trimming, padding, wrapping and otherwise rearranging a whole string.

use std::iter::repeat_n;

use super::{bad_parameter, is_blank};
use crate::heap::push_str;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Error, Result, Value, append};

pub fn trim(_: &mut Frame, args: &Args) -> Result<Value> {
    // Nothing beyond ASCII is blank, so there is no need to decode characters.
    shorten(args, |text| {
        let is_kept = |byte| !is_blank(char::from(byte));
        let end = text.bytes().rposition(is_kept).map_or(0, |last| last + 1);
        &text[text.bytes().position(is_kept).unwrap_or(0)..end]
    })
}

pub fn trim_left(_: &mut Frame, args: &Args) -> Result<Value> {
    shorten(args, |text| text.trim_start_matches(is_blank))
}

pub fn trim_right(_: &mut Frame, args: &Args) -> Result<Value> {
    shorten(args, |text| text.trim_end_matches(is_blank))
}

#[inline]
pub fn shorten(args: &Args, cut: impl FnOnce(&str) -> &str) -> Result<Value> {
    let text: Text = args.get(0)?;
    let rest = cut(&text);
    Ok(if rest.len() == text.len() { text.into() } else { rest.into() })
}

pub fn justify_left(_: &mut Frame, args: &Args) -> Result<Value> {
    pad(args, |_| 0)
}

pub fn justify_right(_: &mut Frame, args: &Args) -> Result<Value> {
    pad(args, |spare| spare)
}

pub fn center(_: &mut Frame, args: &Args) -> Result<Value> {
    pad(args, |spare| spare / 2)
}

fn pad(args: &Args, before: fn(usize) -> usize) -> Result<Value> {
    let (text, width): (Text, i64) = args.unpack()?;
    if width < 1 {
        return Err(bad_parameter(args, 1, width, "a positive integer"));
    }
    let spare = (width as usize).saturating_sub(text.units());
    Error::check_bytes(text.len() + spare)?;
    let mut padded = String::with_capacity(text.len() + spare);
    padded.extend(repeat_n(' ', before(spare)));
    push_str(&mut padded, &text);
    padded.extend(repeat_n(' ', spare - before(spare)));
    Ok(padded.into())
}

pub fn repeat(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, count): (Text, i64) = args.unpack()?;
    if count < 0 {
        return Err(bad_parameter(args, 1, count, "a non-negative integer"));
    }
    Error::check_bytes(text.len().saturating_mul(count as usize))?;
    Ok(text.repeat(count as usize).into())
}

pub fn reverse(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let mut reversed = String::with_capacity(text.len());
    reversed.extend(text.chars().rev());
    Ok(reversed.into())
}

pub fn sort(_: &mut Frame, args: &Args) -> Result<Value> {
    let mut characters: Vec<char> = args.get::<Text>(0)?.chars().collect();
    characters.sort_unstable();
    Ok(String::from_iter(characters).into())
}

pub fn new_line(_: &mut Frame, _: &Args) -> Result<Value> {
    Ok(literal!("\n").into())
}

pub fn strip_returns(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(args.get::<Text>(0)?.replace('\r', "").into())
}

/// Shortens each run of white space to its first character, or to a line break if it has one.
pub fn collapse_spaces(_: &mut Frame, args: &Args) -> Result<Value> {
    let is_space = |c| matches!(c, ' ' | '\t' | '\n' | '\r' | '\x08' | '\x0c');
    let mut result = String::new();
    for c in args.get::<Text>(0)?.chars() {
        if !is_space(c) || !result.ends_with(is_space) {
            result.push(c);
        } else if c == '\n' {
            result.pop();
            result.push(c);
        }
    }
    Ok(result.into())
}

pub fn paragraphs(_: &mut Frame, args: &Args) -> Result<Value> {
    let (mut result, mut after_break) = (String::new(), false);
    for c in args.get::<Text>(0)?.chars() {
        match c {
            '\n' if after_break => append(&mut result, " <P>\r\n")?,
            '\n' | '\r' => result.push(' '),
            _ => result.push(c),
        }
        after_break = if c == '\r' { after_break } else { c == '\n' && !after_break };
    }
    append(&mut result, " <P>")?;
    Ok(result.into())
}

pub fn wrap(_: &mut Frame, args: &Args) -> Result<Value> {
    let (mut text, width, strip): (Text, i64, Option<bool>) = args.unpack()?;
    if width < 1 {
        return Err(args.invalid(1, "value must be a positive number"));
    }
    if strip == Some(true) {
        text = text.replace(|c: char| c.is_ascii_whitespace(), " ").into();
    }
    let mut result = String::with_capacity(text.len());
    for mut line in text.split('\n') {
        while let Some((edge, next)) = line.char_indices().nth(width as usize) {
            let (head, tail) = match line[..edge + next.len_utf8()].rfind([' ', '\t']) {
                Some(space) => (&line[..space], &line[space + 1..]),
                None => line.split_at(edge),
            };
            result.extend([head, "\n"]);
            line = tail;
        }
        result.extend([line, "\n"]);
    }
    result.pop();
    Error::check_bytes(result.len())?;
    Ok(result.into())
}
