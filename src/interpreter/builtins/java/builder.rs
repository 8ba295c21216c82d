//! `StringBuilder`. Its state is an array that holds its text.

use crate::concurrency::AccessKind::Write;
use crate::text::Text;
use crate::value::{Array, Error, Object, Result, Value};

pub fn state(initial: Option<&Value>) -> Result<Value> {
    let text = match initial {
        // A number is only a capacity.
        None | Some(Value::Number(_)) => Text::default(),
        Some(text) => text.to_text()?,
    };
    Ok(Array::from_iter([text]).into())
}

pub fn call(this: &Object, cell: &Array, method: &str, values: &[Value]) -> Result<Option<Value>> {
    this.note_use();
    if let ("APPEND", [tail]) = (method, values) {
        return append(cell, &tail.to_text()?).map(|()| Some(this.clone().into()));
    }
    let text = cell.get(0).unwrap_or_default().to_text()?;
    let length = text.units();
    let index = |value: &Value, most: usize| {
        let index = value.to_number()? as i64;
        usize::try_from(index).ok().filter(|&index| index < most).ok_or_else(|| {
            let message = format!("Index {index} out of bounds for length {length}");
            Error::new("java.lang.StringIndexOutOfBoundsException", message)
        })
    };
    let boundary = |value: &Value| index(value, length + 1);
    let replace = |start: usize, end: usize, new: &str| {
        let parts =
            [&text[..text.byte_at(start)], new, &text[text.byte_at(end.clamp(start, length))..]];
        Error::check_bytes(parts.iter().map(|part| part.len()).sum())?;
        cell.set(0, parts.concat().into()).map(|()| Value::from(this.clone()))
    };
    Ok(Some(match (method, values) {
        ("LENGTH", []) => length.into(),
        ("ISEMPTY", []) => text.is_empty().into(),
        ("CHARAT", [at]) => index(at, length).map(|at| text.slice(at..at + 1))?.into(),
        ("SUBSTRING", [start]) => text.slice(boundary(start)?..length).into(),
        ("SUBSTRING", [start, end]) => {
            let end = boundary(end)?;
            text.slice(index(start, end + 1)?..end).into()
        }
        ("INDEXOF" | "LASTINDEXOF", [part]) => {
            let part = part.to_text()?;
            let found = if method == "INDEXOF" { text.find(&*part) } else { text.rfind(&*part) };
            found.map_or((-1).into(), |offset| text.unit_at(offset).into())
        }
        ("INSERT", [at, new]) => replace(boundary(at)?, 0, &new.to_text()?)?,
        ("DELETE", [start, end]) => replace(boundary(start)?, end.to_number()? as usize, "")?,
        ("REPLACE", [start, end, new]) => {
            replace(boundary(start)?, end.to_number()? as usize, &new.to_text()?)?
        }
        ("DELETECHARAT", [at]) => index(at, length).and_then(|at| replace(at, at + 1, ""))?,
        ("REVERSE", []) => replace(0, length, &String::from_iter(text.chars().rev()))?,
        ("SETLENGTH", [new]) => {
            let new = index(new, usize::MAX)?;
            Error::check_bytes(new)?;
            replace(new.min(length), length, &"\0".repeat(new.saturating_sub(length)))?;
            Value::Null
        }
        _ => return Ok(None),
    }))
}

fn append(cell: &Array, tail: &str) -> Result<()> {
    let mut fits = Ok(());
    // The text is taken out of its place, so that it has one holder and can grow where it is.
    cell.update(0, Write, |place| match std::mem::take(place) {
        Value::Text(mut text) => {
            fits = Error::check_bytes(text.len() + tail.len()).map(|()| text.push_str(tail));
            text.into()
        }
        other => other,
    });
    fits
}
