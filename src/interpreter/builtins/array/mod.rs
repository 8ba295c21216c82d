//! Making arrays and reading them.

pub(super) mod change;
pub(super) mod search;

use std::ops::Range;

use super::Evaluation::Column;
use super::{Builtin, Member, Receiver, Shortcut, builtin};
use crate::heap::push_str;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Result, Struct, Value};

const fn member(name: &'static str) -> Member {
    Receiver::Array.member(name)
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("array", &[], &[], |_, args| Ok(Array::from(args.values.to_vec()).into())).open(),
    builtin(
        "arrayNew",
        &[],
        &["dimension|dimensions", "type|typename", "synchronized|isSynchronized"],
        new,
    ),
    builtin("arrayLen", &["array"], &[], |_, args| len(args).map(Value::from))
        .shortcut(Shortcut::Unary(|value| Some((peek_len(value)? as i32).into())))
        .members(&[member("len")]),
    builtin("arrayIsEmpty", &["array"], &[], |_, args| Ok((len(args)? == 0).into()))
        .shortcut(Shortcut::Unary(|value| Some((peek_len(value)? == 0).into())))
        .members(&[member("isEmpty")]),
    builtin("arrayIsDefined", &["array", "index"], &[], is_defined).members(&[member("isDefined")]),
    builtin("arrayIndexExists", &["array", "index"], &[], is_defined)
        .members(&[member("indexExists")]),
    builtin("arrayFirst", &["array"], &[], |_, args| end(&args.get(0)?, "first", 1))
        .members(&[member("first")]),
    builtin("arrayLast", &["array"], &[], |_, args| end(&args.get(0)?, "last", len(args)?))
        .members(&[member("last")]),
    builtin("arraySum", &["array"], &[], |_, args| Ok(sum(&numbers(args)?).into()))
        .members(&[member("sum")])
        .first_argument(Column),
    builtin("arrayAvg", &["array"], &[], |_, args| Ok(average(&numbers(args)?).into()))
        .members(&[member("avg")])
        .first_argument(Column),
    builtin("arrayMin", &["array"], &[], |_, args| extreme(args, f64::min))
        .members(&[member("min")])
        .first_argument(Column),
    builtin("arrayMax", &["array"], &[], |_, args| extreme(args, f64::max))
        .members(&[member("max")])
        .first_argument(Column),
    builtin("arrayMedian", &["array"], &[], median)
        .members(&[member("median")])
        .first_argument(Column),
    builtin("arrayToList", &["array"], &["delimiter|delimiters"], |_, args| {
        join(&args.get(0)?, args.get(1)?, "")
    })
    .members(&[member("toList")])
    .first_argument(Column),
    builtin("arrayToStruct", &["array"], &["valueAsKey"], to_struct).members(&[member("toStruct")]),
    builtin("arrayReverse", &["array"], &[], |_, args| {
        Ok(Array::from_iter(elements(args, 0)?.into_iter().rev()).into())
    })
    .members(&[member("reverse")]),
    builtin("arraySlice", &["array", "offset"], &["length"], slice).members(&[member("slice")]),
    builtin("arrayMid", &["array", "start"], &["count"], mid).members(&[member("mid")]),
    builtin("arrayMerge", &["array1", "array2"], &["leaveIndex"], merge)
        .members(&[member("merge")]),
];

/// The index of a CFML position. A position below 1 gives an index past the end of any array.
pub(super) fn index_of(position: i64) -> usize {
    usize::try_from(position).map_or(usize::MAX, |position| position.wrapping_sub(1))
}

fn elements(args: &Args, index: usize) -> Result<Vec<Value>> {
    Ok(args.get::<Array>(index)?.to_vec())
}

fn new(_: &mut Frame, args: &Args) -> Result<Value> {
    let (dimensions, kind): (i64, Text) = args.unpack()?;
    // A boolean in the place of the type asks whether to synchronize, which every array is here.
    if !kind.is_empty() && !kind.eq_ignore_ascii_case("any") && args.value(1).as_bool().is_none() {
        return Err(Error::unsupported(format!("an array of the type [{kind}]")));
    }
    match dimensions {
        ..=3 => Ok(Array::with_dimensions(dimensions.max(1) as u8).into()),
        _ => Err(Error::expression("Array Dimension must be between 1 and 3")),
    }
}

#[inline]
fn peek_len(value: &Value) -> Option<usize> {
    let Value::Array(array) = value else { return None };
    array.peek_len()
}

#[inline]
fn len(args: &Args) -> Result<usize> {
    match args.value(0) {
        Value::Array(array) => Ok(array.len()),
        Value::Binary(bytes) => Ok(bytes.len()),
        _ => Ok(args.get::<Array>(0)?.len()),
    }
}

fn is_defined(_: &mut Frame, args: &Args) -> Result<Value> {
    let (array, position): (Array, i64) = args.unpack()?;
    Ok((position > 0 && array.get(index_of(position)).is_some_and(|it| !it.is_null())).into())
}

fn end(array: &Array, which: &str, position: usize) -> Result<Value> {
    Err(Error::expression(match array.get(position.saturating_sub(1)) {
        None => format!("Cannot return {which} element of array; array is empty"),
        Some(Value::Null) => format!("Element at position [{position}] does not exist in list"),
        Some(element) => return Ok(element),
    }))
}

fn numbers(args: &Args) -> Result<Vec<f64>> {
    let number = |(element, position): (Value, usize)| match &element {
        Value::Number(number) => Ok(number.get()),
        Value::Null => Err(Error::expression(format!(
            "there is no element at position [{position}] or the element is null"
        ))),
        other => other.as_number().ok_or_else(|| other.cannot_cast("numeric")),
    };
    args.get::<Array>(0)?.counted().zip(1..).map(number).collect()
}

fn sum(numbers: &[f64]) -> f64 {
    numbers.iter().fold(0.0, |sum, number| sum + number)
}

fn average(numbers: &[f64]) -> f64 {
    sum(numbers) / numbers.len().max(1) as f64
}

fn extreme(args: &Args, pick: fn(f64, f64) -> f64) -> Result<Value> {
    Ok(numbers(args)?.into_iter().reduce(pick).unwrap_or(0.0).into())
}

fn median(_: &mut Frame, args: &Args) -> Result<Value> {
    let mut numbers = numbers(args)?;
    numbers.sort_unstable_by(f64::total_cmp);
    let outer = numbers.len().saturating_sub(1) / 2;
    Ok(average(&numbers[outer..numbers.len() - outer]).into())
}

/// The elements as a list, each between two of `quote`.
pub(super) fn join(array: &Array, delimiter: Option<Text>, quote: &str) -> Result<Value> {
    let mut list = String::with_capacity(256);
    for (index, element) in array.counted().enumerate() {
        if index > 0 {
            push_str(&mut list, delimiter.as_deref().unwrap_or(","));
        }
        if quote.is_empty() {
            element.write_to(&mut list)?;
        } else {
            list.extend([quote, &element.to_text()?, quote]);
        }
        element.discard();
        Error::check_bytes(list.len())?;
    }
    Ok(list.into())
}

fn to_struct(_: &mut Frame, args: &Args) -> Result<Value> {
    let (structure, value_as_key) = (Struct::new().into_ordered(), args.get(1)?);
    for (element, position) in args.get::<Array>(0)?.steady_vec()?.into_iter().zip(1_usize..) {
        if !element.is_null() {
            let position = Value::from(position);
            let (key, value) = if value_as_key { (element, position) } else { (position, element) };
            structure.set(&key.to_text()?, value)?;
        }
    }
    Ok(structure.into())
}

fn part(array: &Array, indexes: Range<usize>) -> Value {
    Array::from_iter(indexes.map_while(|index| array.get(index))).into()
}

/// What `slice(offset, length)` takes from `size` items, of which there must be some. As on Lucee,
/// an offset of 0 is the last item, and -1 the one before.
pub(super) fn sliced(args: &Args, size: usize, whole: &str) -> Result<Range<usize>> {
    let (size, offset, length) = (size as i64, args.get::<i64>(1)?, args.get::<i64>(2)?);
    if size == 0 {
        return Err(args.invalid(0, "there is nothing in it to slice"));
    }
    let start = if offset > 0 { offset - 1 } else { (offset % size - 1).rem_euclid(size) };
    let end = match length {
        1.. => start.saturating_add(length),
        _ => Some(size + length).filter(|&end| end > 0).unwrap_or(size),
    };
    for (index, what, reach) in [(1, "Offset", start + 1), (2, "Offset+length", end)] {
        if reach > size {
            let why = format!("{what} cannot be greater than size of the {whole}");
            return Err(args.invalid(index, why));
        }
    }
    Ok(start as usize..end as usize)
}

fn slice(_: &mut Frame, args: &Args) -> Result<Value> {
    let array: Array = args.get(0)?;
    array.steadily(|len| Ok(part(&array, sliced(args, len, "array")?)))?
}

fn mid(_: &mut Frame, args: &Args) -> Result<Value> {
    let (array, start, count): (Array, i64, Option<i64>) = args.unpack()?;
    if start < 1 {
        return Err(args.invalid(1, format!("[{start}] must be a positive integer")));
    }
    let end = match count.unwrap_or(-1) {
        count @ ..-1 => return Err(args.invalid(2, format!("[{count}] must be -1 or more"))),
        -1 => array.len(),
        count => index_of(start.saturating_add(count)),
    };
    Ok(part(&array, index_of(start)..end))
}

fn merge(_: &mut Frame, args: &Args) -> Result<Value> {
    let (mut merged, second) = (elements(args, 0)?, elements(args, 1)?);
    if args.get(2)? {
        merged.resize(merged.len().max(second.len()), Value::Null);
        let holes = merged.iter_mut().zip(second).filter(|(first, _)| first.is_null());
        holes.for_each(|(hole, filling)| *hole = filling);
    } else {
        Error::check_elements(merged.len() + second.len())?;
        merged.extend(second);
        merged.retain(|element| !element.is_null());
    }
    Ok(Array::from(merged).into())
}
