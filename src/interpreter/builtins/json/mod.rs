//! JSON.

mod lenient;
mod queries;
mod read;
mod write;

use serde::de::IgnoredAny;

use super::Receiver::{self, String as Str};
use super::encoding::Charset;
use super::{Builtin, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};
use queries::Layout;
use write::Writer;

pub const FUNCTIONS: &[Builtin] = &[
    builtin("deserializeJSON", &["JSONVar|json|data"], &["strictMapping", "format"], deserialize)
        .members(&[Str.member("deserializeJSON")]),
    builtin("isJSON", &["var|value"], &["format"], is_json),
    builtin(
        "serializeJSON",
        &["var|data"],
        &[
            "queryFormat|serializeQueryByColumns",
            "useSecureJSONPrefixOrCharset|charset|charsetName|useSecureJSONPrefix",
            "compact",
        ],
        serialize,
    )
    .members(&[
        Str.member("toJSON"),
        Receiver::Number.member("toJSON"),
        Receiver::Boolean.member("toJSON"),
        Receiver::Date.member("toJSON"),
        Receiver::Array.member("toJSON"),
        Receiver::Struct.member("toJSON"),
        Receiver::Query.member("toJSON"),
    ]),
];

fn serialize(frame: &mut Frame, args: &Args) -> Result<Value> {
    let layout = match (args.value(1).as_bool(), args.get::<Text>(1)?.to_lowercase().as_str()) {
        (Some(false), _) | (_, "" | "row") => Layout::Rows,
        (Some(true), _) | (_, "column") => Layout::Columns,
        (_, "struct") => Layout::Structs,
        _ => return Err(args.invalid(1, "it must be a boolean, [struct], [row] or [column]")),
    };
    let (prefix, charset) = match args.value(2).as_bool() {
        Some(is_secure) => (if is_secure { "// " } else { "" }, Charset::UTF_8),
        None => ("", Charset::of(args, 2)?),
    };
    let indent = (args.get::<Option<bool>>(3)? == Some(false)).then_some(0);
    Writer { frame, out: prefix.into(), layout, charset, indent }.finish(args.value(0))
}

/// Whether the argument at `index` allows JSON5, as it does by default.
fn is_lenient(args: &Args, index: usize) -> Result<bool> {
    match keyword(&args.get::<Text>(index)?).as_str() {
        "" | "json5" => Ok(true),
        "json" => Ok(false),
        other => Err(Error::application(format!(
            "invalid format definition [{other}], valid format names are [json, json5]."
        ))),
    }
}

fn parse(text: &str, is_lenient: bool) -> Result<serde_json::Result<Value>> {
    // The first error is the one whose position is in the user's own text.
    Ok(match read::parse(text)? {
        Err(error) => read::parse(&lenient::tidy(text, is_lenient))?.or(Err(error)),
        value => value,
    })
}

fn deserialize(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, is_strict): (Text, Option<bool>) = args.unpack()?;
    if text.trim_ascii().is_empty() {
        return Err(args.invalid(0, "input value cannot be empty string."));
    }
    let value = parse(&text, is_lenient(args, 2)?)?
        .map_err(|error| Error::expression(format!("Syntax Error in the JSON: {error}")))?;
    if is_strict == Some(false) { queries::restore(value) } else { Ok(value) }
}

pub(super) fn is_valid(value: &Value, is_lenient: bool) -> bool {
    value.to_text().is_ok_and(|text| match parse(&text, is_lenient) {
        Ok(value) => value.is_ok(),
        // There is no memory for the value, but its syntax can be checked without one.
        Err(_) => serde_json::from_str::<IgnoredAny>(&lenient::tidy(&text, is_lenient)).is_ok(),
    })
}

fn is_json(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(is_valid(args.value(0), is_lenient(args, 1)?).into())
}
