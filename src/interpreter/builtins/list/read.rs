//! Questions about a list.

use std::ops::Range;

use super::List;
use crate::interpreter::builtins::string::case::{EXACT, equal, search};
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Array, Result, Value};

pub fn len(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List::of(args, 1)?;
    Ok(list.count().max(list.keeps_empty.into()).into())
}

pub fn get_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, position) = (List::of(args, 2)?, args.get(1)?);
    match list.get(position) {
        Some(span) => Ok(list.text.part(span).into()),
        None => Err(args.invalid(1, format_args!("invalid string list index [{position}]"))),
    }
}

pub fn index_exists(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(List::of(args, 2)?.get(args.get(1)?).is_some().into())
}

/// The list and the count of `listFirst`, `listLast` or `listRest`.
#[inline(always)]
fn counted(args: &Args) -> Result<(List, usize)> {
    let mut list = List::of(args, 1)?;
    if list.delimiters.is_empty() {
        list.delimiters = literal!(",").clone();
    }
    Ok((list, args.get::<Option<i64>>(3)?.unwrap_or(1).max(0) as usize))
}

fn check_count(args: &Args, count: usize) -> Result<()> {
    if count > 0 { Ok(()) } else { Err(args.invalid(3, "it must be a value greater than 0")) }
}

pub fn first(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, count) = counted(args)?;
    check_count(args, count)?;
    Ok(match count {
        1 => list.elements().next().unwrap_or_default().into(),
        _ => leading(&list, list.text.chars(), count).into(),
    })
}

pub fn last(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, count) = counted(args)?;
    Ok(match count {
        0 => "".into(),
        1 => list.last().into(),
        _ => String::from_iter(leading(&list, list.text.chars().rev(), count).chars().rev()).into(),
    })
}

/// The characters of `count` elements, with their own delimiters between them.
fn leading(list: &List, characters: impl Iterator<Item = char>, mut count: usize) -> String {
    let mut result = String::new();
    for c in characters {
        if list.is_delimiter(c) {
            let was_empty = result.chars().next_back().is_none_or(|c| list.is_delimiter(c));
            if was_empty && !list.keeps_empty {
                continue;
            }
            count -= 1;
            if count == 0 {
                break;
            }
        }
        result.push(c);
    }
    result
}

pub fn rest(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, skipped) = counted(args)?;
    check_count(args, skipped)?;
    Ok(list.spans().nth(skipped).map_or("", |span| &list.text[span.start..]).into())
}

fn position(index: Option<usize>) -> Value {
    index.map_or(0, |index| index + 1).into()
}

pub fn find<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, wanted): (List, Text) = (List::of(args, 2)?, args.get(1)?);
    if CASE == EXACT
        && let Some(index) = list.search(&wanted)
    {
        return Ok(position(index));
    }
    let is_wanted = |span: Range<usize>| {
        span.end - span.start == wanted.len() && equal::<CASE>(&list.text[span], &wanted)
    };
    Ok(position(list.spans().position(is_wanted)))
}

pub fn contains<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, wanted): (List, Text) = (List::with_options(args, 2, false)?, args.get(1)?);
    let holds = |item: &&str| !wanted.is_empty() && search::<CASE>(item, &wanted, 0).is_some();
    Ok(position(list.items()?.iter().position(holds)))
}

pub fn value_count<const CASE: bool>(_: &mut Frame, args: &Args) -> Result<Value> {
    let (list, wanted): (List, Text) = (List::of(args, 2)?, args.get(1)?);
    Ok(list.items()?.iter().filter(|item| equal::<CASE>(item, &wanted)).count().into())
}

pub fn to_array(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List::with_options(args, 1, false)?;
    let is_one_empty = list.text.is_empty() && list.keeps_empty;
    Ok(Array::from(if is_one_empty { vec!["".into()] } else { list.items_as()? }).into())
}

pub fn average(_: &mut Frame, args: &Args) -> Result<Value> {
    let list = List { one_delimiter: args.get(2)?, ..List::delimited(args, 1)? };
    let items = list.items()?;
    let sum: f64 = items.iter().map(|&item| Value::from(item).to_number()).sum::<Result<_>>()?;
    Ok((sum / items.len().max(1) as f64).into())
}
