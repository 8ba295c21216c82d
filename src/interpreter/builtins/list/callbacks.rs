//! Callbacks over the elements of a list or the characters of a string.

use super::List;
use super::split::join;
use crate::interpreter::builtins::Receiver::String as Str;
use crate::interpreter::builtins::iterate::{self, CALLBACK, FILTER, Items, Walk};
use crate::interpreter::builtins::{Builtin, builtin};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Function, Result, Value};

const INITIAL: &str = "initialValue|initialVal|initial|initalValue";
const OPTIONS: &[&str] = &[
    "delimiter",
    "includeEmptyFields",
    "multiCharacterDelimiter",
    "parallel",
    "maxThreads|maxThreadCount",
];

macro_rules! on_list {
    ($name:literal, $callback:expr, $action:ident) => {
        builtin($name, &["list|string", $callback], OPTIONS, |frame, args| {
            walk(frame, args, ELEMENTS, Walk::$action)
        })
        .members(&[Str.member($name)])
    };
}

macro_rules! on_string {
    ($name:literal, $action:ident) => {
        builtin($name, &["string|inputString|object", CALLBACK], &[], |frame, args| {
            walk(frame, args, CHARACTERS, Walk::$action)
        })
        .members(&[Str.member(stringify!($action))])
    };
}

pub const FUNCTIONS: &[Builtin] = &[
    on_list!("listEach", CALLBACK, each),
    on_list!("listEvery", CALLBACK, every),
    on_list!("listFilter", FILTER, filter),
    on_list!("listMap", CALLBACK, map),
    on_list!("listSome", CALLBACK, some),
    builtin(
        "listReduce",
        &["list|string", CALLBACK],
        &[INITIAL, "delimiter", "includeEmptyFields", "multiCharacterDelimiter"],
        |frame, args| reduce(frame, args, ELEMENTS),
    )
    .members(&[Str.member("listReduce")]),
    on_string!("stringEach", each),
    on_string!("stringEvery", every),
    on_string!("stringFilter", filter),
    on_string!("stringMap", map),
    on_string!("stringSome", some),
    builtin("stringReduce", &["string|inputString|object", CALLBACK], &[INITIAL], |frame, args| {
        reduce(frame, args, CHARACTERS)
    })
    .members(&[Str.member("reduce")]),
];

/// Where a function's parts come from.
type Source = fn(&Args, usize) -> Result<List>;

const ELEMENTS: Source = |args, index| List::with_options(args, index, true);

/// Without a delimiter, each character is an element.
const CHARACTERS: Source = |args, _| Ok(List::new(args.get(0)?, Text::default()));

/// A callback is given the element, its position, the list and the delimiter.
fn items(list: &List) -> Result<Items> {
    let context = vec![(&list.text).into(), (&list.delimiters).into()];
    Ok(Items::Parts(Array::from_iter(list.items()?), context))
}

/// Runs one of the actions of [`Walk`]. Where that makes an array, this makes a list of it.
fn walk(
    frame: &mut Frame,
    args: &Args,
    source: Source,
    action: fn(&Walk, &mut Frame) -> Result<Value>,
) -> Result<Value> {
    let list = source(args, 2)?;
    match action(&Walk::new(items(&list)?, args, 5)?, frame)? {
        Value::Array(parts) => {
            let parts: Result<Vec<Text>> = parts.iter().map(|part| part.to_text()).collect();
            join(parts?, &list.delimiters)
        }
        other => Ok(other),
    }
}

fn reduce(frame: &mut Frame, args: &Args, source: Source) -> Result<Value> {
    let callback: Function = args.get(1)?;
    iterate::reduce(frame, &items(&source(args, 3)?)?, &callback, args.value(2).clone())
}
