//! `javaCast`.

use crate::interpreter::FromValue;
use crate::interpreter::builtins::{Builtin, builtin, keyword};
use crate::text::Text;
use crate::value::{Array, Error, Result, Value};

pub const FUNCTIONS: &[Builtin] = &[builtin("javaCast", &["type", "variable"], &[], |_, args| {
    cast(&args.get::<Text>(0)?, args.value(1), MOST_DIMENSIONS)
})];

/// Java's own limit.
const MOST_DIMENSIONS: u8 = 255;

pub(super) fn cast(kind: &str, value: &Value, dimensions: u8) -> Result<Value> {
    let word = keyword(kind);
    let name = word.trim_start_matches("java.lang.").trim_start_matches("java.math.");
    if let Some(element) = name.strip_suffix("[]").filter(|_| dimensions > 0) {
        return cast_elements(element, value, dimensions - 1);
    }
    Ok(match name {
        "null" => Value::Null,
        "object" => value.clone(),
        "string" => value.to_text()?.into(),
        "boolean" => value.to_bool()?.into(),
        "char" | "character" => match value {
            Value::Number(code) => String::from_iter(char::from_u32(code.get() as u32)).into(),
            other => String::from_iter(other.to_text()?.chars().next()).into(),
        },
        "byte" => i32::from(value.to_number()? as i32 as i8).into(),
        "short" => i32::from(value.to_number()? as i32 as i16).into(),
        "int" | "integer" => (value.to_number()? as i32).into(),
        "long" => (value.to_number()? as i64).into(),
        "biginteger" => value.to_number()?.trunc().into(),
        "float" | "double" | "bigdecimal" => value.to_number()?.into(),
        _ => return Err(Error::unsupported(format!("the Java class [{kind}]"))),
    })
}

fn cast_elements(kind: &str, value: &Value, dimensions: u8) -> Result<Value> {
    if let ("byte", Value::Binary(_)) = (kind, value) {
        return Ok(value.clone());
    }
    if let ("char", Value::Text(text)) = (kind, value) {
        Error::check_elements(text.units())?;
        return Ok(text.chars().map(String::from).collect::<Array>().into());
    }
    let elements = Array::from_value(value)?.to_vec().into_iter();
    if kind == "byte" {
        let bytes = elements.map(|byte| Ok(byte.to_number()? as i32 as u8));
        return bytes.collect::<Result<Vec<u8>>>().map(Value::from);
    }
    elements
        .map(|element| cast(kind, &element, dimensions))
        .collect::<Result<Array>>()
        .map(Value::from)
}
