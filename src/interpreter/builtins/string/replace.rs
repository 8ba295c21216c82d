//! Replacing plain text.

use std::ops::Range;

use super::case::{ANY_CASE, search};
use super::is_all;
use crate::interpreter::builtins::list::List;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Result, Struct, Value, append};

pub fn replace<const CASE: bool>(frame: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let replacement = args.value(2);
    if replacement.is_null() {
        let why = "When passing only two parameters, the second parameter must be a Struct.";
        let pairs = args.value(1).as_struct().ok_or_else(|| args.invalid(1, why))?;
        return replace_keys::<CASE>(frame, &text, pairs);
    }
    let (wanted, all): (Text, bool) = (args.get(1)?, is_all(args.get(3)?));
    if CASE == ANY_CASE && wanted.is_empty() {
        return Err(args.invalid(1, "The string length must be greater than 0"));
    }
    let replaced = if let Value::Function(callback) = replacement {
        substitute::<CASE>(&text, &wanted, all, |result, found| {
            let start = text.unit_at(found.start);
            let answer =
                frame.call(callback, &[text[found].into(), start.into(), (&text).into()])?;
            append(result, &answer.to_text()?)
        })
    } else {
        let replacement: Text = args.get(2)?;
        substitute::<CASE>(&text, &wanted, all, |result, _| append(result, &replacement))
    };
    replaced.map(Value::from)
}

/// Copies `text`, and lets `write` put something else for the first or for all of `wanted`.
#[inline]
fn substitute<const CASE: bool>(
    text: &Text,
    wanted: &str,
    all: bool,
    mut write: impl FnMut(&mut String, Range<usize>) -> Result<()>,
) -> Result<Text> {
    let mut next = search::<CASE>(text, wanted, 0).filter(|_| !wanted.is_empty());
    if next.is_none() {
        return Ok(text.clone());
    }
    let (mut result, mut copied) = (String::with_capacity(text.len() + 32), 0);
    while let Some(found) = next {
        append(&mut result, &text[copied..found.start])?;
        copied = found.end;
        write(&mut result, found)?;
        next = if all { search::<CASE>(text, wanted, copied) } else { None };
    }
    append(&mut result, &text[copied..])?;
    Ok(result.into())
}

/// Replaces each key with its value in one pass. Of keys that start together, the earlier wins.
fn replace_keys<const CASE: bool>(frame: &mut Frame, text: &str, pairs: &Struct) -> Result<Value> {
    let mut pending = Vec::new();
    for (key, value) in pairs.entries().into_iter().filter(|(key, _)| !key.is_empty()) {
        let value = value.to_text()?;
        pending.extend(search::<CASE>(text, &key, 0).map(|found| (found, key, value)));
    }
    let (mut result, mut copied) = (String::new(), 0);
    while let Some((found, _, value)) = pending.iter().min_by_key(|(found, ..)| found.start) {
        frame.tick()?;
        append(&mut result, &text[copied..found.start])?;
        append(&mut result, value)?;
        copied = found.end;
        pending.retain_mut(|(found, key, _)| {
            found.start >= copied
                || search::<CASE>(text, key, copied).map(|next| *found = next).is_some()
        });
    }
    append(&mut result, &text[copied..])?;
    Ok(result.into())
}

pub fn replace_list<const CASE: bool>(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (mut text, wanted, replacements): (Text, Text, Text) = args.unpack()?;
    let mut options: Vec<&Value> = args.values[3..].iter().collect();
    options.truncate(options.iter().rposition(|option| !option.is_null()).map_or(0, |at| at + 1));
    // `includeEmptyFields` may come early, in the place of a delimiter.
    let is_flag = |last: &mut &Value| last.as_bool().is_some() && !last.is_numeric();
    let flag = if options.len() == 3 { options.pop() } else { options.pop_if(is_flag) };
    let delimiter = |index: usize| options.get(index).filter(|option| !option.is_null());
    let first = delimiter(0).map_or(Ok(literal!(",").clone()), |option| option.to_text())?;
    let second = delimiter(1).map_or(Ok(first.clone()), |option| option.to_text())?;

    let mut replacements = List::new(replacements, second);
    replacements.keeps_empty = flag.map_or(Ok(false), Value::to_bool)?;
    let mut replacements = replacements.items()?.into_iter();
    for wanted in List::new(wanted, first).items()? {
        frame.tick()?;
        let replacement = replacements.next().unwrap_or_default();
        text = substitute::<CASE>(&text, wanted, true, |result, _| append(result, replacement))?;
    }
    Ok(text.into())
}
