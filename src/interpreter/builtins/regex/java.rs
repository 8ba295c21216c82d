//! The methods of `java.lang.String` that take a regular expression.

use super::{Options, Pattern, Syntax, Template, substitute};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Result, Value};

pub fn matches(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, source): (Text, Text) = args.unpack()?;
    let pattern = Pattern::get(&source, Options { whole: true, ..Syntax::Java.into() }, &text)?;
    Ok(pattern.find(&text, 0)?.is_some().into())
}

pub fn replace_all(frame: &mut Frame, args: &Args) -> Result<Value> {
    replace(frame, args, true)
}

pub fn replace_first(frame: &mut Frame, args: &Args) -> Result<Value> {
    replace(frame, args, false)
}

fn replace(frame: &mut Frame, args: &Args, all: bool) -> Result<Value> {
    let (text, source, replacement): (Text, Text, Text) = args.unpack()?;
    let pattern = Pattern::get(&source, Syntax::Java.into(), &text)?;
    match Template::java(&replacement, &pattern) {
        Ok(template) => substitute(frame, &text, &pattern, &template, all),
        // Java reads the replacement only once it has a match.
        Err(error) => pattern.find(&text, 0)?.map_or(Ok(text.into()), |_| Err(error)),
    }
}

/// A positive limit is the most parts to make. Without a limit, empty parts at the end are dropped.
pub fn split(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (text, source, limit): (Text, Text, i64) = args.unpack()?;
    let pattern = Pattern::get(&source, Syntax::Java.into(), &text)?;
    let most = if limit > 0 { limit as usize } else { usize::MAX };
    let (mut parts, mut start) = (Vec::new(), 0);
    let mut cuts = pattern.matches(&text, 0);
    while parts.len() + 1 < most
        && let Some(span) = cuts.next(frame)?
    {
        // An empty match at the start makes no empty first part.
        if span.end == 0 {
            continue;
        }
        parts.push(&text[start..span.start]);
        Error::check_elements(parts.len() + 1)?;
        start = span.end;
    }
    parts.push(&text[start..]);
    while limit == 0 && !text.is_empty() && parts.pop_if(|last| last.is_empty()).is_some() {}
    Ok(Array::from_iter(parts).into())
}
