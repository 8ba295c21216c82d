//! Functions that change an array in place.

use super::search::{Case, positions};
use super::{index_of, member};
use crate::interpreter::builtins::sorting::{self, Kind, Order};
use crate::interpreter::builtins::{Builtin, builtin};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("arrayAppend", &["array", "value|object|obj"], &["merge"], |_, args| {
        add(args, |array, value| array.push(value).map(drop))
    })
    .members(&[member("append").chained()]),
    builtin("arrayPrepend", &["array", "value"], &["merge"], |_, args| {
        add(args, |array, value| array.insert(0, value).map(drop))
    })
    .members(&[member("prepend").chained()]),
    builtin("arrayPush", &["array", "value"], &[], |frame, args| {
        change(args, |array| {
            let length = array.push(args.value(1).clone())?;
            // Lucee reads the length anew. Where that is dropped, it must not conflict with appends.
            let rereads = array.takes_steps() && frame.context.site != frame.context.unheeded_push;
            Ok(if rereads { array.len() } else { length })
        })
    })
    .members(&[member("push")]),
    builtin("arrayUnshift", &["array", "value"], &[], |_, args| {
        change(args, |array| array.insert(0, args.value(1).clone()).map(|_| array.len()))
    })
    .members(&[member("unshift")]),
    builtin("arrayPop", &["array"], &["defaultValue"], |_, args| {
        change(args, |array| or_default(args, array.pop()))
    })
    .members(&[member("pop")]),
    builtin("arrayShift", &["array"], &["defaultValue"], |_, args| {
        let empty = || Error::expression("can not pop Element from array, array is empty");
        or_default(args, remove(args, 0)?.ok_or_else(empty))
    })
    .members(&[member("shift")]),
    builtin("arrayInsertAt", &["array", "position", "value"], &[], insert_at)
        .members(&[member("insertAt").chained()]),
    builtin("arrayDeleteAt", &["array", "position|index"], &[], delete_at)
        .members(&[member("deleteAt").chained()]),
    builtin("arrayDelete", &["array", "value"], &["scope"], |_, args| delete(args, Case::Exact))
        .members(&[member("delete").chained()]),
    builtin("arrayDeleteNoCase", &["array", "value"], &["scope"], |_, args| {
        delete(args, Case::Any)
    })
    .members(&[member("deleteNoCase").chained()]),
    builtin("arrayClear", &["array"], &[], |_, args| edit(args, |array| array.replace(Vec::new())))
        .members(&[member("clear").chained()]),
    builtin("arrayResize", &["array", "minimum_size|minimum|size"], &[], |_, args| {
        edit(args, |array| array.pad(args.get::<f64>(1)? as usize))
    })
    .members(&[member("resize").chained()]),
    builtin(
        "arraySet",
        &["array", "start|start_pos|startPos", "end|end_pos|endPos", "value"],
        &[],
        set,
    )
    .members(&[member("set").chained()]),
    builtin("arraySwap", &["array", "position1", "position2"], &[], swap)
        .members(&[member("swap").chained()]),
    builtin(
        "arraySplice",
        &["array", "index|offset"],
        &["length|len|elementCountForRemoval", "replacements|replacement"],
        splice,
    )
    .members(&[member("splice")]),
    builtin(
        "arraySort",
        &["array"],
        &[
            "sortType|sortType_or_closure|sort_type|closure|function|udf|callback",
            "sortOrder|sort_order",
            "localeSensitive|locale_sensitive",
        ],
        sort,
    )
    .members(&[member("sort").chained()]),
];

/// Runs `operation` on the first argument, which may also be a function's `arguments` or a struct
/// with numeric keys.
#[inline]
fn change<T: Into<Value>>(
    args: &Args,
    operation: impl FnOnce(&Array) -> Result<T>,
) -> Result<Value> {
    let result = match args.value(0) {
        Value::Array(array) => operation(array)?,
        _ => {
            let (copy, structure) = (args.get(0)?, args.get(0)?);
            let result = operation(&copy)?;
            refill(&structure, &copy)?;
            result
        }
    };
    Ok(result.into())
}

/// As [`change`], for the many functions that just answer true.
#[inline]
fn edit(args: &Args, operation: impl FnOnce(&Array) -> Result<()>) -> Result<Value> {
    change(args, |array| operation(array).map(|()| true))
}

/// Gives the arguments new values in order. Those beyond the old ones are named by their position.
fn refill(arguments: &Struct, values: &Array) -> Result<()> {
    let mut keys = arguments.keys().into_iter();
    let mut unused = (keys.len() + 1..).map(|position| Text::from(position.to_string()));
    for value in values.iter() {
        let key = keys.next().or_else(|| unused.find(|key| !arguments.contains(key)));
        arguments.set(&key.unwrap_or_default(), value)?;
    }
    keys.try_for_each(|key| arguments.remove(&key).map(drop))
}

/// Removing one of a function's arguments leaves the others their names.
fn remove(args: &Args, index: usize) -> Result<Option<Value>> {
    if let Value::Array(array) = args.value(0) {
        return Ok(array.remove(index));
    }
    let (_, arguments): (Array, Struct) = (args.get(0)?, args.get(0)?);
    arguments.keys().get(index).map_or(Ok(None), |key| arguments.remove(key))
}

/// Adds the second argument, or with `merge` each of its elements.
#[inline]
fn add(args: &Args, add_one: impl Fn(&Array, Value) -> Result<()>) -> Result<Value> {
    edit(args, |array| {
        if args.get::<Option<bool>>(2)? == Some(true)
            && !matches!(args.value(1), Value::Struct(keys) if !keys.is_arguments())
            && let Ok(many) = args.get::<Array>(1)
        {
            return many.snapshot().into_iter().try_for_each(|value| add_one(array, value));
        }
        add_one(array, args.value(1).clone())
    })
}

fn or_default(args: &Args, taken: Result<Value>) -> Result<Value> {
    taken.or_else(|error| args.value(1).clone().defined().ok_or(error))
}

fn insert_at(_: &mut Frame, args: &Args) -> Result<Value> {
    let position = args.get(1)?;
    edit(args, |array| insert(array, position, args.value(2).clone()))
}

fn insert(array: &Array, position: i64, value: Value) -> Result<()> {
    array.insert(index_of(position), value)?.then_some(()).ok_or_else(|| {
        let last = array.len();
        Error::expression(format!(
            "can't insert value to array at position {position}, array goes from 1 to {last}"
        ))
    })
}

fn cannot_remove(position: i64) -> Error {
    Error::expression(format!("can not remove Element at position [{position}]"))
}

fn delete_at(_: &mut Frame, args: &Args) -> Result<Value> {
    remove_at(args, args.get(1)?).map(|_| true.into())
}

fn remove_at(args: &Args, position: i64) -> Result<Value> {
    remove(args, index_of(position))?.ok_or_else(|| cannot_remove(position))
}

/// Finding an element and removing it by its position are separate steps.
fn delete(args: &Args, case: Case) -> Result<Value> {
    let (array, unwanted): (Array, _) = (args.get(0)?, args.value(1));
    let Some(mut position) = positions(&array, unwanted, case).next() else {
        return Ok(false.into());
    };
    let wants_all = args.get::<Text>(2)?.eq_ignore_ascii_case("all");
    if wants_all && array.identity().is_none() {
        let others = array.iter().filter(|it| !case.same(it, unwanted));
        return edit(args, |array| array.replace(others.collect()));
    }
    loop {
        remove_at(args, position as i64)?;
        let mut rest = (position..).map_while(|at| Some((at, array.get(at - 1)?)));
        match wants_all.then(|| rest.find(|(_, it)| case.same(it, unwanted))).flatten() {
            Some((next, _)) => position = next,
            None => return Ok(true.into()),
        }
    }
}

fn set(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (start, end): (i64, i64) = (args.get(1)?, args.get(2)?);
    let fault = match start {
        ..1 => {
            format!("Start index of the function arraySet must be greater than zero; now [{start}]")
        }
        _ if start > end => format!(
            "End index of the function arraySet must be greater than the Start index; \
             now [start:{start}, end:{end}]"
        ),
        _ => {
            Error::check_elements(end as usize)?;
            return edit(args, |array| {
                (index_of(start)..end as usize).try_for_each(|index| {
                    frame.tick()?;
                    array.set(index, args.value(3).duplicate()?)
                })
            });
        }
    };
    Err(Error::expression(fault))
}

fn swap(_: &mut Frame, args: &Args) -> Result<Value> {
    let (a, b) = (args.get(1)?, args.get(2)?);
    edit(args, |array| {
        let element = |position| {
            let element = array.get(index_of(position));
            element.ok_or_else(|| Error::expression(format!("invalid index [{position}]")))
        };
        let (first, second) = (element(a)?, element(b)?);
        array.set(index_of(a), second)?;
        array.set(index_of(b), first)
    })
}

fn splice(_: &mut Frame, args: &Args) -> Result<Value> {
    let (position, length): (i64, Option<i64>) = (args.get(1)?, args.get(2)?);
    let replacements = args.get::<Option<Array>>(3)?.map_or_else(Vec::new, |all| all.to_vec());
    change(args, |array| {
        let size = array.len() as i64;
        let start = if position > 0 { (position - 1).min(size) } else { size + position };
        let start = usize::try_from(start).map_err(|_| cannot_remove(start + 1))?;
        let count = length.filter(|&length| length != -1).unwrap_or(size).max(0);
        if !array.takes_steps() {
            return array.splice(start, count as usize, replacements).map(Array::from);
        }
        let position = start as i64 + 1;
        let removed = (0..count.min(size + 1 - position)).map(|_| remove_at(args, position));
        let removed = removed.collect::<Result<Array>>()?;
        (position..).zip(replacements).try_for_each(|(at, value)| insert(array, at, value))?;
        Ok(removed)
    })
}

fn sort(frame: &mut Frame, args: &Args) -> Result<Value> {
    edit(args, |array| {
        if let Value::Function(compare) = args.value(1) {
            return array.sort_by(|elements| sorting::by_callback(frame, elements, compare));
        }
        let order = Order::read(args, 1, Kind::TextNoCase)?.by_locale(args.get(3)?);
        let unsortable = |_| Error::expression("can only sort arrays with simple values");
        array.sort(|elements| order.arrange(elements).map_err(unsortable))
    })
}
