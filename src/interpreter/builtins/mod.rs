//! The built-in functions, a family to a file.

mod decision;
mod declaration;
mod encoding;
mod file;
mod index;
mod json;
mod list;
mod math;
pub(super) mod reflection;
mod regex;
mod request;
mod string;
pub(super) mod system;

pub(super) use decision::is_valid;
pub use declaration::{Builtin, Evaluation, Member, Receiver, Run, builtin};
pub(super) use index::{bind_function, bind_member, function, is_left_out, member, missing_member};
pub(super) use regex::matches_whole;

use super::Frame;
use crate::text::{Name, Text};
use crate::value::{Error, Object, Result, Value};

/// Each family's heading in the reference, and its functions.
pub const FAMILIES: &[(&str, &[Builtin])] = &[
    ("Strings", string::FUNCTIONS),
    ("Java's methods on strings", string::METHODS),
    ("Lists", list::FUNCTIONS),
    ("Regular expressions", regex::FUNCTIONS),
    ("Numbers", math::FUNCTIONS),
    ("Encodings and digests", encoding::FUNCTIONS),
    ("JSON", json::FUNCTIONS),
    ("Decisions", decision::FUNCTIONS),
    ("Paths and files", file::FUNCTIONS),
    ("Components and variables", reflection::FUNCTIONS),
    ("Requests, applications and sessions", request::FUNCTIONS),
    ("Output, errors and threads", system::FUNCTIONS),
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    FAMILIES.iter().flat_map(|(_, functions)| *functions)
}

// What the interpreter asks of the families.

pub(super) fn java_class(name: &str) -> Result<Value> {
    Err(Error::unsupported(format!("the Java class [{name}]")))
}

/// `new` with a path that is no component's.
pub(super) fn new_object(_: &mut Frame, path: &str, _values: &[Value]) -> Result<Value> {
    match path.strip_prefix("java:").or(path.starts_with("java.").then_some(path)) {
        Some(class) => java_class(class),
        None if ["java", "query", "http", "mail", "ftp"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(path)) =>
        {
            Err(Error::unsupported(format!("the built-in component [{path}]")))
        }
        None => Err(Error::application(format!(
            "could not find component or class  with name [{path}]"
        ))),
    }
}

pub(super) fn call_object_method(
    _: &mut Frame,
    object: &Object,
    name: &Name,
    _values: &[Value],
) -> Result<Value> {
    Err(Error::unsupported(format!("the method [{name}] of [{}]", object.class())))
}

/// `object.key` or `object[key]`.
pub(super) fn object_member(_object: &Object, _key: &Text) -> Option<Value> {
    None
}

pub(super) fn set_object_member(object: &Object, key: &Text, _value: Value) -> Result<()> {
    Err(Error::unsupported(format!("the field [{key}] of [{}]", object.class())))
}

/// What a loop over the value goes through: for a Java collection, an array or a struct.
pub(super) fn iterable(value: Value) -> Value {
    value
}
