//! Regular expressions: CFML's own functions, which take Perl's syntax, and Java's methods.

pub(super) mod java;
mod pattern;
mod template;
mod translate;

use std::ops::Range;

use super::Receiver::String as Str;
use super::string::case::{ANY_CASE, EXACT};
use super::string::{from_zero, is_all};
use super::{Builtin, builtin};
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Array, Result, Struct, Value, append};
use pattern::{Groups, Pattern};
use template::Template;
use translate::{Options, Syntax};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("reEscape", &["string"], &[], escape).members(&[Str.member("reEscape")]),
    builtin(
        "reFind",
        &["reg_expression", "string"],
        &["start", "returnSubExpressions", "scope", "multiline"],
        find::<EXACT>,
    )
    .members(&[Str.member("reFind").at(1)]),
    builtin(
        "reFindNoCase",
        &["reg_expression", "string"],
        &["start", "returnSubExpressions", "scope", "multiline"],
        find::<ANY_CASE>,
    )
    .members(&[Str.member("reFindNoCase").at(1)]),
    builtin("reMatch", &["regex|reg_expression", "string"], &["multiline"], matches::<EXACT>)
        .members(&[Str.member("reMatch").at(1)]),
    builtin(
        "reMatchNoCase",
        &["reg_expression|regex", "string"],
        &["multiline"],
        matches::<ANY_CASE>,
    )
    .members(&[Str.member("reMatchNoCase").at(1)]),
    builtin(
        "reReplace",
        &["string", "regex|reg_expression", "substring"],
        &["scope"],
        replace::<EXACT>,
    )
    .members(&[Str.member("reReplace")]),
    builtin(
        "reReplaceNoCase",
        &["string", "regex|reg_expression", "substring"],
        &["scope"],
        replace::<ANY_CASE>,
    )
    .members(&[Str.member("reReplaceNoCase")]),
];

/// In Lucee a dot matches a line break, unless the call asks for `multiline`.
#[inline]
fn perl<const CASE: bool>(multiline: bool) -> Options {
    Options {
        ignores_case: CASE == ANY_CASE,
        multiline,
        dot_all: !multiline,
        ..Syntax::Perl.into()
    }
}

/// Whether the pattern's first match is all of the text, as `isValid` asks.
pub fn matches_whole(source: &Text, text: &Text) -> Result<bool> {
    let Ok(pattern) = Pattern::get(source, Syntax::Perl.into(), text) else { return Ok(false) };
    Ok(pattern.find(text, 0)? == Some(0..text.len()))
}

fn find<const CASE: bool>(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (source, text, start, with_groups, scope, multiline): (Text, Text, _, bool, _, _) =
        args.unpack()?;
    let pattern = Pattern::get(&source, perl::<CASE>(multiline), &text)?;
    let from = text.byte_at(from_zero(start));
    let mut found = pattern.matches(&text, from);
    // Lucee finds nothing from the very end, not even in an empty string.
    let mut next = || if from < text.len() { found.next(frame) } else { Ok(None) };
    let describe = |span: Range<usize>| -> Result<Value> {
        Ok(if with_groups {
            subexpressions(&text, &pattern.groups(&text, span)?)
        } else {
            (text.unit_at(span.start) + 1).into()
        })
    };
    let nothing = || {
        let only = |value: Value| Value::from(Array::from(vec![value]));
        if with_groups { result(only(0.into()), only(0.into()), only("".into())) } else { 0.into() }
    };
    if !is_all(scope) {
        return next()?.map_or_else(|| Ok(nothing()), describe);
    }
    let all = Array::new();
    while let Some(span) = next()? {
        all.push(describe(span)?)?;
    }
    Ok(match all.is_empty() {
        true if with_groups => Array::from(vec![nothing()]).into(),
        true => nothing(),
        false => all.into(),
    })
}

fn subexpressions(text: &Text, groups: &Groups) -> Value {
    let column = |absent: Value, of: &dyn Fn(&Range<usize>) -> Value| {
        Array::from_iter(groups.iter().map(|group| group.as_ref().map_or(absent.clone(), of)))
    };
    let starts = column(0.into(), &|span| (text.unit_at(span.start) + 1).into());
    let lengths = column(0.into(), &|s| (text.unit_at(s.end) - text.unit_at(s.start)).into());
    let texts = column(Value::Null, &|span| text[span.clone()].into());
    result(starts.into(), lengths.into(), texts.into())
}

fn result(starts: Value, lengths: Value, texts: Value) -> Value {
    let keys = [literal!("match"), literal!("len"), literal!("pos")].map(Text::clone);
    Struct::from_iter(keys.into_iter().zip([texts, lengths, starts])).into()
}

fn matches<const CASE: bool>(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (source, text, multiline): (Text, Text, bool) = args.unpack()?;
    let all = Array::new();
    let pattern = Pattern::get(&source, perl::<CASE>(multiline), &text)?;
    let mut found = pattern.matches(&text, 0);
    while let Some(span) = found.next(frame)? {
        all.push(text[span].into())?;
    }
    Ok(all.into())
}

fn replace<const CASE: bool>(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (text, source, replacement, scope): (Text, Text, Text, _) = args.unpack()?;
    let pattern = Pattern::get(&source, perl::<CASE>(false), &text)?;
    substitute(frame, &text, &pattern, &Template::perl(&replacement), is_all(scope))
}

#[inline]
fn substitute(
    frame: &mut Frame,
    text: &Text,
    pattern: &Pattern,
    template: &Template,
    all: bool,
) -> Result<Value> {
    let (mut result, mut copied) = (String::with_capacity(text.len() + 32), 0);
    let mut found = pattern.matches(text, 0);
    while let Some(span) = found.next(frame)? {
        append(&mut result, &text[copied..span.start])?;
        copied = span.end;
        match template {
            Template::Plain(replacement) => append(&mut result, replacement)?,
            Template::Pieces(pieces) => {
                template::expand(pieces, text, &pattern.groups(text, span)?, &mut result)?;
            }
        }
        if !all {
            break;
        }
    }
    append(&mut result, &text[copied..])?;
    Ok(result.into())
}

fn escape(_: &mut Frame, args: &Args) -> Result<Value> {
    let mut result = String::new();
    for c in args.get::<Text>(0)?.chars() {
        if !c.is_alphanumeric() && c != '_' {
            append(&mut result, "\\")?;
        }
        result.push(c);
    }
    Ok(result.into())
}
