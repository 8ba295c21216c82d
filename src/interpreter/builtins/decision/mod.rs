//! Functions that say what a value is.

mod formats;

use super::string::length;
use super::{Builtin, Shortcut, builtin, json, keyword, regex};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

/// Declares a function that asks one thing of one value, with its shortcut.
macro_rules! test {
    ($name:literal, $parameter:literal, $holds:expr) => {{
        const HOLDS: fn(&Value) -> bool = $holds;
        builtin($name, &[$parameter], &[], |_, args| Ok(HOLDS(args.value(0)).into()))
            .shortcut(Shortcut::Unary(|value| Some(HOLDS(value).into())))
    }};
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("isArray", &["value"], &["dimension"], is_array_of)
        .shortcut(Shortcut::Unary(|value| Some(is_array(value).into()))),
    test!("isBinary", "value", |value| matches!(value, Value::Binary(_))),
    test!("isBoolean", "value", is_boolean),
    test!("isClosure", "object|obj|value", is_closure),
    builtin("isCustomFunction", &["name"], &["type"], is_custom_function),
    builtin("isEmpty", &["value|object"], &[], is_empty),
    test!("isNotMap", "value", |value| !is_struct(value)),
    test!("isNumeric", "string|value", Value::is_numeric),
    test!("isObject", "value", is_object),
    test!("isQuery", "value", |value| matches!(value, Value::Query(_))),
    test!("isSimpleValue", "value", is_simple),
    test!("isStruct", "variable|value", is_struct),
    builtin("isValid", &["type", "value"], &["min_or_pattern|min|pattern", "max"], validate),
    builtin("isXml", &["value"], &[], may_be_xml),
    builtin("isXmlAttribute", &["value"], &[], never),
    builtin("isXmlDoc", &["value"], &[], never),
    builtin("isXmlElem", &["value"], &[], never),
    builtin("isXmlNode", &["value"], &[], never),
    builtin("isXmlRoot", &["value"], &[], never),
];

/// Nothing here makes a node of XML, but code that handles any value asks all the same.
fn never(_: &mut Frame, _: &Args) -> Result<Value> {
    Ok(false.into())
}

fn may_be_xml(_: &mut Frame, args: &Args) -> Result<Value> {
    match args.value(0) {
        Value::Text(text) if text.contains('<') => Err(Error::unsupported("reading XML")),
        _ => Ok(false.into()),
    }
}

fn is_array(value: &Value) -> bool {
    match value {
        Value::Array(_) | Value::Binary(_) => true,
        Value::Struct(keys) => keys.is_arguments(),
        _ => false,
    }
}

fn is_boolean(value: &Value) -> bool {
    let is_padded = matches!(value, Value::Text(text) if text.trim_ascii().len() < text.len());
    let only_converts = is_padded || matches!(value, Value::Null | Value::Timespan(_));
    value.is_numeric() || (!only_converts && value.as_bool().is_some())
}

/// A `StringBuilder` passes for a string, and a map for a struct.
fn is_simple(value: &Value) -> bool {
    value.is_simple() || matches!(value, Value::Object(o) if o.class().ends_with("StringBuilder"))
}

fn is_struct(value: &Value) -> bool {
    value.as_struct().is_some() || matches!(value, Value::Object(o) if o.class().ends_with("Map"))
}

fn is_object(value: &Value) -> bool {
    match value {
        Value::Component(_) => true,
        Value::Object(_) => !is_simple(value) && !is_struct(value),
        _ => false,
    }
}

/// `udf`, `closure` or `lambda`.
fn function_kind(value: &Value) -> Option<&'static str> {
    let Value::Function(function) = value else { return None };
    let definition = function.definition();
    Some(match definition.name {
        Some(_) => "udf",
        None if definition.is_arrow => "lambda",
        None => "closure",
    })
}

fn is_closure(value: &Value) -> bool {
    function_kind(value) == Some("closure")
}

/// An array has the dimensions that `arrayNew` gave it, whatever it holds.
fn is_array_of(_: &mut Frame, args: &Args) -> Result<Value> {
    let dimensions = match args.value(0) {
        Value::Array(array) => array.dimensions().into(),
        other if is_array(other) => 1,
        _ => return Ok(false.into()),
    };
    Ok(args.get::<Option<i64>>(1)?.is_none_or(|wanted| wanted == dimensions).into())
}

fn is_custom_function(_: &mut Frame, args: &Args) -> Result<Value> {
    let Some(kind) = function_kind(args.value(0)) else { return Ok(false.into()) };
    match keyword(&args.get::<Text>(1)?).as_str() {
        "" => Ok(true.into()),
        wanted @ ("udf" | "closure" | "lambda") => Ok((kind == wanted).into()),
        _ => Err(args.invalid(1, "only the following values are valid [closure,lambda,udf]")),
    }
}

pub(super) fn is_empty(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok((length(args)? == 0).into())
}

/// Whether the value is of the type that `isValid` or `cfparam` names, or `None` for no such type.
pub fn is_valid(kind: &str, value: &Value) -> Option<bool> {
    let kind = keyword(kind);
    Some(match kind.as_str() {
        "any" => true,
        "array" => is_array(value),
        "binary" => matches!(value, Value::Binary(_)),
        "boolean" => is_boolean(value),
        "closure" | "lambda" => function_kind(value) == Some(&kind),
        "component" | "cfc" | "class" => matches!(value, Value::Component(_)),
        "date" | "datetime" => value.as_date().is_some(),
        "float" => is_boolean(value),
        "function" => function_kind(value).is_some(),
        "integer" => {
            value.is_quantity() && value.as_number().is_some_and(|n| f64::from(n as i32) == n)
        }
        "json" => json::is_valid(value, true),
        "numeric" | "number" | "double" => value.as_number().is_some(),
        "object" => is_object(value),
        "query" => matches!(value, Value::Query(_)),
        "simple" => is_simple(value),
        "string" => value.is_simple() || value.to_text().is_ok(),
        "struct" => is_struct(value),
        "time" => !matches!(value, Value::Number(_)) && value.as_date().is_some(),
        format => {
            let has_format = formats::named(format)?;
            value.to_text().is_ok_and(|text| has_format(&text))
        }
    })
}

fn validate(_: &mut Frame, args: &Args) -> Result<Value> {
    let (name, value): (Text, _) = (args.get(0)?, args.value(1));
    let kind = keyword(&name);
    let within = |size: Option<f64>| -> Result<bool> {
        let (least, most): (f64, f64) = (args.get(2)?, args.get(3)?);
        Ok(size.is_some_and(|size| (least..=most).contains(&size)))
    };
    let extras = args.values[2..].iter().rposition(|extra| !extra.is_null()).map_or(0, |at| at + 1);
    let valid = match (kind.as_str(), extras) {
        ("regex" | "regular_expression", 1) => match value.to_text() {
            Ok(text) => regex::matches_whole(&args.get::<Text>(2)?, &text)?,
            Err(_) => false,
        },
        ("range" | "integer" | "float" | "numeric" | "number", 2) => within(value.as_number())?,
        ("string", 2) => within(value.to_text().ok().map(|text| text.units() as f64))?,
        ("range", _) => {
            return Err(args.invalid(0, "for [range] you have to define a min and max value"));
        }
        ("regex" | "regular_expression", 0) => {
            return Err(args.invalid(0, "for [regex] you have to define a pattern"));
        }
        ("xml" | "node" | "image" | "fileobject", _) => {
            return Err(Error::unsupported(format_args!("the type [{name}] of [isValid]")));
        }
        (_, 0) => is_valid(&kind, value).ok_or_else(|| {
            Error::expression(format!(
                "invalid type [{name}], valid types are [any,array,binary,boolean,component,\
                 creditcard,date,time,email,eurodate,float,numeric,guid,integer,query,simple,ssn,\
                 string,struct,telephone,URL,UUID,USdate,variableName,zipcode]"
            ))
        })?,
        _ => return Err(args.invalid(0, format_args!("wrong attribute count for type [{name}]"))),
    };
    Ok(valid.into())
}
