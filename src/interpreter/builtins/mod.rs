//! The built-in functions, a family to a file.

mod array;
mod database;
mod date;
mod decision;
mod declaration;
pub(super) mod dump;
mod encoding;
mod evaluation;
mod file;
mod future;
mod index;
mod iterate;
pub(super) mod java;
mod json;
mod list;
mod math;
mod query;
#[cfg(test)]
mod reference;
pub(super) mod reflection;
mod regex;
mod request;
mod sorting;
mod string;
mod structure;
pub(super) mod system;

pub(super) use decision::is_valid;
pub use declaration::{Builtin, Evaluation, Member, Receiver, Shortcut, builtin};
pub use dump::View;
pub use index::all;
pub(super) use index::{
    Form, bind_function, bind_member, function, is_left_out, member, missing_member,
};
pub(super) use regex::matches_whole;

use compact_str::CompactString;

use super::Frame;
use crate::diagnostic::Span;
use crate::text::Name;
use crate::value::{Error, Result, Value};

/// Each family's heading in the reference, and its functions.
pub static FAMILIES: &[(&str, &[Builtin])] = &[
    ("Strings", string::FUNCTIONS),
    ("Java's methods on strings", string::METHODS),
    ("Lists", list::FUNCTIONS),
    ("Callbacks on lists and strings", list::callbacks::FUNCTIONS),
    ("Regular expressions", regex::FUNCTIONS),
    ("Numbers", math::FUNCTIONS),
    ("Making and reading arrays", array::FUNCTIONS),
    ("Changing arrays", array::change::FUNCTIONS),
    ("Searching arrays", array::search::FUNCTIONS),
    ("Structs", structure::FUNCTIONS),
    ("Nested structs", structure::nested::FUNCTIONS),
    ("Queries and their columns", query::FUNCTIONS),
    ("The rows of a query", query::rows::FUNCTIONS),
    ("Databases", database::FUNCTIONS),
    ("Callbacks on collections", iterate::FUNCTIONS),
    ("Futures", future::FUNCTIONS),
    ("Dates and times", date::FUNCTIONS),
    ("Date arithmetic", date::arithmetic::FUNCTIONS),
    ("Dates as text", date::format::FUNCTIONS),
    ("Dumps", dump::FUNCTIONS),
    ("Java's types", java::cast::FUNCTIONS),
    ("Encodings and digests", encoding::FUNCTIONS),
    ("JSON", json::FUNCTIONS),
    ("Decisions", decision::FUNCTIONS),
    ("Paths and files", file::FUNCTIONS),
    ("Components and variables", reflection::FUNCTIONS),
    ("Code in strings", evaluation::FUNCTIONS),
    ("Requests, applications and sessions", request::FUNCTIONS),
    ("Output, errors and threads", system::FUNCTIONS),
];

/// Refuses a page's function that no call could reach, since a built-in has its name. Like Lucee, it
/// lets through a `<cffunction>`, and the names that older engines left for pages to define.
pub(super) fn check_unclaimed(name: &Name, span: Span) -> Result<()> {
    const LENT: [&str; 5] = ["dump", "location", "throw", "writeDump", "writeLog"];
    let is_script = || span.locate().is_some_and(|at| !at.text().starts_with('<'));
    if bind_function(name).is_none() || LENT.iter().any(|it| name.is(it)) || !is_script() {
        return Ok(());
    }
    let message = format!("The name [{name}] is already used by a built in Function");
    Err(Error::new("template", message).at(span))
}

/// An argument that is one of a few words, ready to be matched: trimmed, and in lower case.
#[inline]
fn keyword(word: &str) -> CompactString {
    #[inline(never)]
    fn tidy(word: &str) -> CompactString {
        let mut word = CompactString::from(word.trim());
        word.make_ascii_lowercase();
        word
    }
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) { word.into() } else { tidy(word) }
}

/// `new` with a path that is no component's.
pub(super) fn new_object(frame: &mut Frame, path: &str, values: &[Value]) -> Result<Value> {
    match path.strip_prefix("java:").or(path.starts_with("java.").then_some(path)) {
        Some(class) => java::new(frame, class, values),
        // Lucee imports `java.lang`. These are the classes of it that CFML code makes.
        None if ["Object", "String", "StringBuffer", "StringBuilder"].contains(&path) => {
            java::new(frame, &format!("java.lang.{path}"), values)
        }
        None => Err(Error::application(format!(
            "could not find component or class  with name [{path}]"
        ))),
    }
}
