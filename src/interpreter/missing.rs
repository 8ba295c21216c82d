//! Lucee's errors for a variable, a key or an element that is not there.

use super::variables::KEYS_TO_SUGGEST_FROM;
use crate::text::{Hint, Text};
use crate::value::{Array, Error, Value, number};

#[cold]
pub(super) fn no_variable(name: &str) -> Error {
    Error::expression(format!("variable [{name}] doesn't exist"))
}

#[cold]
pub(super) fn missing_key(object: &Value, key: &Text) -> Error {
    let error = Error::expression(match object {
        Value::Array(array) => missing_element(array, key),
        Value::Struct(structure) if structure.lists(key, &Hint::default()) => {
            format!(
                "the value from key [{key}]  is NULL, which is the same as not existing in CFML"
            )
        }
        Value::Struct(_) => format!("key [{key}] doesn't exist"),
        Value::Component(component) => {
            format!(
                "Component [{}] has no accessible Member with name [{key}]",
                component.class().name()
            )
        }
        Value::Query(query) => {
            let columns: Vec<_> = query.column_names().iter().map(Text::to_string).collect();
            let message = format!("Column [{key}] not found in query");
            return Error::new("database", message)
                .detail(format!("available columns are [{}]", columns.join(", ")))
                .suggest(key, columns);
        }
        Value::Null => format!("No matching property [{key}] found"),
        Value::Object(object) => {
            return Error::unsupported(format!("the field [{key}] of [{}]", object.class()));
        }
        other => {
            let kind = other.type_name().to_lowercase();
            return Error::application(format!(
                "there is no property with name [{key}]  found in [{kind}]"
            ));
        }
    });
    let known = object.as_struct().into_iter().flat_map(|keys| keys.inspect(KEYS_TO_SUGGEST_FROM));
    error.suggest(key, known.map(|(key, _)| key.to_lowercase()))
}

fn missing_element(array: &Array, key: &Text) -> String {
    let size = array.len();
    match number::parse(key) {
        None => format!("cannot cast [{key}] string to a number value"),
        Some(position) if (1.0..=size as f64).contains(&position) => {
            format!("Element at position [{key}] does not exist in list")
        }
        Some(_) => format!("Array index [{key}] out of range, array size is [{size}]"),
    }
}
