//! Functions that make a changed copy of a list.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::List;
use super::split::join;
use crate::interpreter::builtins::sorting::{Kind, Order};
use crate::interpreter::builtins::string::is_blank;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

#[inline]
fn concat(parts: &[&str]) -> Result<Value> {
    let length = parts.iter().map(|part| part.len()).sum();
    Error::check_bytes(length)?;
    let mut whole = Text::with_room("", length);
    parts.iter().for_each(|part| whole.push_str(part));
    Ok(whole.into())
}

/// The one that is written where a function adds a delimiter.
#[inline]
fn first_delimiter(list: &List) -> &str {
    &list.delimiters[..list.delimiters.byte_at(1)]
}

pub fn append(_: &mut Frame, args: &Args) -> Result<Value> {
    extend(args, |list, value| [list, value])
}

pub fn prepend(_: &mut Frame, args: &Args) -> Result<Value> {
    extend(args, |list, value| [value, list])
}

#[inline]
fn extend(args: &Args, order: impl Fn(Text, Text) -> [Text; 2]) -> Result<Value> {
    let list = List::delimited(args, 2)?;
    let delimiter = first_delimiter(&list);
    let keeps_empty = args.get::<Option<bool>>(3)?.unwrap_or(true);
    let tidy = |text: Text| {
        if keeps_empty || delimiter.is_empty() {
            return Ok(text);
        }
        join(List::new(text, delimiter.into()).elements(), delimiter)?.to_text()
    };
    let value = tidy(args.get(1)?)?;
    if list.text.is_empty() && !delimiter.is_empty() {
        return Ok(value.into());
    }
    let [head, tail] = order(tidy(list.text.clone())?, value);
    if delimiter.is_empty() { Ok(head.into()) } else { concat(&[&head, delimiter, &tail]) }
}

fn no_element(list: &List, position: i64) -> String {
    let problem = format!("invalid string list index [{position}]");
    match position {
        ..1 => problem,
        _ => format!("{problem}, indexes go from 1 to {}", list.count()),
    }
}

pub fn set_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, position, value): (_, i64, Text) = (List::of(args, 3)?, args.get(1)?, args.get(2)?);
    if list.text.is_empty() {
        return Err(args.invalid(0, "can't be empty"));
    }
    let span = list.get(position).ok_or_else(|| args.invalid(1, no_element(&list, position)))?;
    let (head, tail) = (&list.text[..span.start], &list.text[span.end..]);
    if first_delimiter(&list).len() == list.delimiters.len() {
        return concat(&[head, &value, tail]);
    }
    // Lucee writes all of the delimiters wherever there was one.
    let split = |part| str::split(part, |c| list.is_delimiter(c));
    let (before, after) = (split(head).take(split(head).count() - 1), split(tail).skip(1));
    join(before.chain([value.as_str()]).chain(after), &list.delimiters)
}

pub fn insert_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, position, value): (_, i64, Text) = (List::of(args, 3)?, args.get(1)?, args.get(2)?);
    if list.delimiters.is_empty() {
        return Err(args.invalid(3, "invalid delimiter value, can't be an empty string"));
    }
    let (head, tail) = list.text.split_at(match list.get(position) {
        Some(span) => span.start,
        None if position == 1 => list.text.len(),
        None => return Err(Error::expression(no_element(&list, position))),
    });
    concat(&[head, &value, first_delimiter(&list), tail])
}

/// The delimiters after the element go with it, or those before it if it is the last.
pub fn delete_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, position) = (List::of(args, 2)?, args.get(1)?);
    let is_delimiter = |c| list.is_delimiter(c);
    let end = list.text.len();
    let span = match list.get(position) {
        Some(span) => span,
        None if position == 1 => end..end,
        None if list.text.ends_with(is_delimiter) && position == list.count() as i64 + 1 => {
            end..end
        }
        None => return Err(args.invalid(1, no_element(&list, position))),
    };
    let head = &list.text[..span.start];
    match list.text[span.end..].trim_start_matches(is_delimiter) {
        "" => Ok(head.trim_end_matches(is_delimiter).into()),
        tail => concat(&[head, tail]),
    }
}

pub fn change_delimiters(_: &mut Frame, args: &Args) -> Result<Value> {
    join(List::with_options(args, 2, false)?.items()?, &args.get::<Text>(1)?)
}

pub fn compact(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List::delimited(args, 1)?;
    let (text, whole) = (&list.text, list.delimiters.as_str());
    Ok(Value::from(if args.get(2)? {
        text.trim_start_matches(whole).trim_end_matches(whole)
    } else {
        text.trim_matches(|c| list.is_delimiter(c))
    }))
}

pub fn trim_items(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List::of(args, 1)?;
    join(list.items()?.iter().map(|item| item.trim_matches(is_blank)), &list.delimiters)
}

pub fn remove_duplicates(_: &mut Frame, args: &Args) -> Result<Value> {
    occurrences(args, 1)
}

pub fn duplicates(_: &mut Frame, args: &Args) -> Result<Value> {
    occurrences(args, 2)
}

/// Each element where it is seen for the `nth` time.
fn occurrences(args: &Args, nth: usize) -> Result<Value> {
    let list = List { keeps_empty: args.get(3)?, ..List::delimited(args, 1)? };
    let ignores_case: bool = args.get(2)?;
    let items = list.items()?;
    let mut counts = HashMap::with_capacity(items.len().min(1024));
    let items = items.into_iter().filter(|&item| {
        let key = if ignores_case { Cow::from(item.to_lowercase()) } else { item.into() };
        let count = counts.entry(key).or_insert(0);
        *count += 1;
        *count == nth
    });
    join(items, &list.delimiters)
}

pub fn sort(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List::of(args, 3)?;
    let items = list.items()?;
    let values = Vec::from_iter(items.iter().map(|&item| Value::from(item)));
    let order = Order::read(args, 1, Kind::TextNoCase)?.arrange(&values)?;
    join(order.into_iter().map(|index| items[index]), &list.delimiters)
}
