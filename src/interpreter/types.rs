//! The declared types of parameters, results and `cfparam`. A value is checked, never converted.

use crate::syntax::tree::Type;
use crate::value::Value;

#[inline(always)]
pub(super) fn conforms(value: &Value, kind: &Type) -> bool {
    plainly_conforms(value, kind) || conforms_loosely(value, kind)
}

#[inline(always)]
pub(super) fn plainly_conforms(value: &Value, kind: &Type) -> bool {
    if matches!(kind, Type::Any) {
        return true;
    }
    match value {
        Value::Null => true,
        Value::Number(_) => matches!(kind, Type::Numeric),
        Value::Text(_) => matches!(kind, Type::String),
        Value::Bool(_) => matches!(kind, Type::Boolean),
        Value::Array(_) => matches!(kind, Type::Array),
        Value::Struct(_) => matches!(kind, Type::Struct),
        _ => false,
    }
}

#[inline(never)]
fn conforms_loosely(value: &Value, kind: &Type) -> bool {
    match kind {
        Type::Any => true,
        Type::Void => matches!(value, Value::Text(text) if text.is_empty()),
        Type::String => value.to_text().is_ok(),
        Type::Numeric => value.as_number().is_some(),
        Type::Boolean => value.as_bool().is_some(),
        Type::Array => match value {
            Value::Struct(arguments) => arguments.is_arguments(),
            other => matches!(other, Value::Array(_) | Value::Binary(_)),
        },
        Type::Struct => matches!(value, Value::Struct(_) | Value::Component(_) | Value::Object(_)),
        Type::Other(name) => conforms_to_named(value, &name.key),
    }
}

fn conforms_to_named(value: &Value, name: &str) -> bool {
    if let Some(element) = name.strip_suffix("[]") {
        let element = Type::named(element);
        return matches!(value, Value::Array(array) if array.iter().all(|v| conforms(&v, &element)));
    }
    match (name, value) {
        ("OBJECT", _) => true,
        ("DATE" | "DATETIME" | "TIME", _) => value.as_date().is_some(),
        ("TIMESPAN", _) => value.to_timespan().is_ok(),
        ("DOUBLE" | "INT" | "LONG" | "FLOAT" | "DECIMAL", _) => value.as_number().is_some(),
        ("QUERY", Value::Query(_))
        | ("BINARY", Value::Binary(_))
        | ("FUNCTION" | "CLOSURE" | "LAMBDA" | "UDF", Value::Function(_))
        | ("COMPONENT", Value::Component(_)) => true,
        (_, Value::Component(component)) => component.class().is_a(name),
        (_, Value::Object(object)) => object.class().eq_ignore_ascii_case(name),
        _ => super::builtins::is_valid(name, value).unwrap_or(false),
    }
}
