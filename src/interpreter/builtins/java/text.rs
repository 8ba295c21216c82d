//! What Java's `toString` gives for Lucee's arrays and structs. Code hashes it to make cache keys.

use crate::value::{Error, Result, Trail, Value, append};

pub fn of(value: &Value) -> Result<String> {
    let mut out = String::new();
    write(&mut out, value, &mut Trail::default()).map(|()| out)
}

fn write(out: &mut String, value: &Value, trail: &mut Trail) -> Result<()> {
    let separator = |index| if index == 0 { "" } else { ", " };
    let contents = |trail: &mut Trail| match value {
        Value::Null => append(out, "null"),
        Value::Array(array) => {
            append(out, "[")?;
            for (index, element) in array.iter().enumerate() {
                append(out, separator(index))?;
                write(out, &element, trail)?;
            }
            append(out, "]")
        }
        Value::Struct(keys) => {
            append(out, "{")?;
            for (index, (key, part)) in keys.steady_entries()?.into_iter().enumerate() {
                append(out, &format!("{}{key}={{", separator(index)))?;
                write(out, &part, trail)?;
                append(out, "}")?;
            }
            append(out, "}")
        }
        Value::Timespan(span) => append(out, &span.to_string()),
        _ if value.is_simple() => append(out, &value.to_text()?),
        _ => Err(Error::unsupported(format!("Java's text for a {}", value.type_name()))),
    };
    match trail.enter(value, contents)? {
        Some(()) => Ok(()),
        None => append(out, "(this Collection)"),
    }
}
