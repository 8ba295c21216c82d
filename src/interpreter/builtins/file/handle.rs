//! A file that is open for reading. Its text is read at once, so it holds nothing of the system's.

use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Error, Object, Result, Struct, Value};

const CLASS: &str = "an open file";

pub fn open(frame: &mut Frame, args: &Args) -> Result<Value> {
    let mode = keyword(&args.get::<Text>(1)?);
    if !matches!(mode.as_str(), "" | "read") {
        return Err(Error::unsupported(format_args!("opening a file in the mode [{mode}]")));
    }
    let text = super::text(frame, args, 2)?;
    let state = Struct::from([("text", Value::from(text)), ("offset", 0.into())]);
    Ok(Object::new(CLASS, state.into(), ()).into())
}

fn state<'a>(args: &'a Args) -> Result<&'a Struct> {
    match args.value(0) {
        Value::Object(file) if file.class() == CLASS => file.state().as_struct(),
        _ => None,
    }
    .ok_or_else(|| args.invalid(0, "it is not a file that [fileOpen] has opened"))
}

/// Moves on by as many bytes as `read` says that it has used of the text that is left.
fn advance(args: &Args, read: impl FnOnce(&str) -> Result<(usize, Value)>) -> Result<Value> {
    let state = state(args)?;
    let closed = || Error::new("java.io.IOException", "the file has been closed");
    let text = state.get(literal!("text")).ok_or_else(closed)?.to_text()?;
    let offset = state.get(literal!("offset")).unwrap_or_default().to_number()? as usize;
    let (used, result) = read(&text[offset..])?;
    state.set(literal!("offset"), offset + used).map(|()| result)
}

pub fn is_at_end(_: &mut Frame, args: &Args) -> Result<Value> {
    advance(args, |rest| Ok((0, rest.is_empty().into())))
}

pub fn read_line(_: &mut Frame, args: &Args) -> Result<Value> {
    advance(args, |rest| {
        if rest.is_empty() {
            return Err(Error::new("java.io.IOException", "End of file reached"));
        }
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let ending = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        Ok((line.len() + ending, line.into()))
    })
}

pub fn read_some(args: &Args) -> Result<Value> {
    let count = args.get::<Option<i64>>(1)?.map_or(usize::MAX, |count| count.max(0) as usize);
    advance(args, |rest| {
        let end = rest.char_indices().nth(count).map_or(rest.len(), |(offset, _)| offset);
        Ok((end, rest[..end].into()))
    })
}

pub fn close(_: &mut Frame, args: &Args) -> Result<Value> {
    state(args)?.clear().map(|()| Value::Null)
}
