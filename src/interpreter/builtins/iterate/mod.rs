//! `each`, `map`, `filter`, `some`, `every` and `reduce`, once for every kind of collection.

mod items;
mod parallel;

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Builtin, Receiver, builtin};
use crate::interpreter::{Args, Frame};
use crate::value::{Array, Function, Query, Result, Value};

pub use items::Items;

pub const CALLBACK: &str = "closure|function|callback|udf";
pub const FILTER: &str = "filter|closure|function|callback|udf";
const MAX_THREADS: &str = "maxThreads|maxThreadCount";

/// Declares `$name(collection, callback, parallel, maxThreads)`, and its member form.
macro_rules! walk {
    ($name:literal, $parameters:expr, $items:ident, $action:ident $(, $member:expr)?) => {
        builtin($name, $parameters, &["parallel", MAX_THREADS], |frame, args| {
            Walk::new(Items::$items(args)?, args, 2)?.$action(frame)
        })
        .members(&[$($member)?])
    };
}

macro_rules! reduce {
    ($name:literal, $parameters:expr, $items:ident $(, $member:expr)?) => {
        builtin($name, $parameters, &["initialValue|initial|initalValue"], |frame, args| {
            reduce(frame, &Items::$items(args)?, &args.get(1)?, args.value(2).clone())
        })
        .members(&[$($member)?])
    };
}

const ARRAY: &[&str] = &["array|object", CALLBACK];
const STRUCT: &[&str] = &["struct|structure|object", CALLBACK];
const QUERY: &[&str] = &["query|object", CALLBACK];
const ANY: &[&str] = &["collection|object", CALLBACK];

pub const FUNCTIONS: &[Builtin] = &[
    walk!("arrayEach", ARRAY, array, each, Receiver::Array.member("each").chained()),
    walk!("arrayMap", ARRAY, array, map, Receiver::Array.member("map")),
    walk!("arrayFilter", &["array", FILTER], array, filter, Receiver::Array.member("filter")),
    walk!("arraySome", ARRAY, array, some, Receiver::Array.member("some")),
    walk!("arrayEvery", ARRAY, array, every, Receiver::Array.member("every")),
    reduce!("arrayReduce", ARRAY, array, Receiver::Array.member("reduce")),
    walk!("structEach", STRUCT, structure, each, Receiver::Struct.member("each").chained()),
    walk!("structMap", STRUCT, structure, map, Receiver::Struct.member("map")),
    walk!(
        "structFilter",
        &["struct", FILTER],
        structure,
        filter,
        Receiver::Struct.member("filter")
    ),
    walk!("structSome", STRUCT, structure, some, Receiver::Struct.member("some")),
    walk!("structEvery", STRUCT, structure, every, Receiver::Struct.member("every")),
    reduce!("structReduce", STRUCT, structure, Receiver::Struct.member("reduce")),
    walk!("queryEach", QUERY, query, each, Receiver::Query.member("each").chained()),
    builtin(
        "queryMap",
        QUERY,
        &["resQuery|resultingQuery", "parallel", MAX_THREADS],
        |frame, args| {
            let like = args.get::<Option<Query>>(2)?.map_or_else(|| args.get(0), Ok)?;
            Walk::new(Items::query(args)?, args, 3)?.map_rows(frame, &like)
        },
    )
    .members(&[Receiver::Query.member("map")]),
    walk!("queryFilter", &["query", FILTER], query, filter, Receiver::Query.member("filter")),
    walk!("querySome", QUERY, query, some, Receiver::Query.member("some")),
    walk!("queryEvery", QUERY, query, every, Receiver::Query.member("every")),
    reduce!("queryReduce", QUERY, query, Receiver::Query.member("reduce")),
    walk!("each", ANY, any, each),
    walk!("collectionEach", ANY, any, each),
    walk!("collectionMap", ANY, any, map),
    walk!("collectionFilter", &["collection|object", FILTER], any, filter),
    walk!("collectionSome", ANY, any, some),
    walk!("collectionEvery", ANY, any, every),
    reduce!("collectionReduce", ANY, any),
];

/// A callback, and the items that it is to be called with.
pub struct Walk {
    items: Items,
    callback: Function,
    threads: usize,
}

impl Walk {
    /// The callback is the second argument. `parallel` is the one at that index, and `maxThreads`
    /// the one after it.
    pub fn new(items: Items, args: &Args, parallel: usize) -> Result<Self> {
        const DEFAULT_THREADS: usize = 20;
        let threads = match (args.get(parallel)?, args.get::<i64>(parallel + 1)?) {
            (false, _) => 1,
            (true, ..1) => DEFAULT_THREADS,
            (true, most) => most as usize,
        };
        Ok(Self { items, callback: args.get(1)?, threads })
    }

    /// Hands `take` the arguments and the result of each call, in order, until it breaks off.
    fn run(
        &self,
        frame: &mut Frame,
        mut take: impl FnMut(&[Value], Value) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        if self.threads > 1 {
            return parallel::run(frame, self, &mut take);
        }
        self.items.visit(frame, |frame, arguments| {
            take(&arguments[1..], frame.call(&self.callback, &arguments[1..])?)
        })
    }

    fn run_all(
        &self,
        frame: &mut Frame,
        mut take: impl FnMut(&[Value], Value) -> Result<()>,
    ) -> Result<()> {
        self.run(frame, |arguments, result| take(arguments, result).map(Continue)).map(drop)
    }

    pub fn each(&self, frame: &mut Frame) -> Result<Value> {
        self.run_all(frame, |_, _| Ok(())).map(|()| Value::Null)
    }

    /// A collection of the same kind. The parts of a string come back as an array.
    pub fn map(&self, frame: &mut Frame) -> Result<Value> {
        match &self.items {
            Items::Array(_) | Items::Parts(..) => {
                let mut mapped = Vec::new();
                self.run_all(frame, |arguments, result| {
                    mapped.resize(place(arguments)?, Value::Null);
                    mapped.push(result);
                    Ok(())
                })?;
                Ok(Array::from(mapped).into())
            }
            Items::Struct(structure) => {
                let mapped = structure.with_like_role([]);
                self.run_all(frame, |arguments, result| {
                    mapped.set(&arguments[0].to_text()?, result)
                })?;
                Ok(mapped.into())
            }
            Items::Query(query) => self.map_rows(frame, query),
        }
    }

    fn map_rows(&self, frame: &mut Frame, like: &Query) -> Result<Value> {
        let mapped = like.select([]);
        self.run_all(frame, |_, result| {
            let row = result.as_struct().ok_or_else(|| result.cannot_cast("Struct"))?;
            mapped.push_row(|_, name| row.get(name))
        })?;
        Ok(mapped.into())
    }

    /// A collection of the same kind. The parts of a string come back as an array.
    pub fn filter(&self, frame: &mut Frame) -> Result<Value> {
        Ok(match &self.items {
            Items::Array(_) | Items::Parts(..) => {
                Array::from(self.kept(frame, |arguments| Ok(arguments[0].clone()))?).into()
            }
            Items::Struct(structure) => {
                let entry =
                    |arguments: &[Value]| Ok((arguments[0].to_text()?, arguments[1].clone()));
                structure.with_like_role(self.kept(frame, entry)?).into()
            }
            Items::Query(query) => query.select(self.kept(frame, place)?).into(),
        })
    }

    fn kept<T>(&self, frame: &mut Frame, pick: impl Fn(&[Value]) -> Result<T>) -> Result<Vec<T>> {
        let mut kept = Vec::new();
        self.run_all(frame, |arguments, result| {
            if verdict(result)? {
                kept.push(pick(arguments)?);
            }
            Ok(())
        })?;
        Ok(kept)
    }

    pub fn some(&self, frame: &mut Frame) -> Result<Value> {
        self.finds(frame, true).map(Value::from)
    }

    pub fn every(&self, frame: &mut Frame) -> Result<Value> {
        // Lucee answers no for an array without values, unless the walk is parallel.
        if matches!(&self.items, Items::Array(array) if self.threads == 1 && array.iter().all(|it| it.is_null()))
        {
            return Ok(false.into());
        }
        Ok((!self.finds(frame, false)?).into())
    }

    fn finds(&self, frame: &mut Frame, wanted: bool) -> Result<bool> {
        let stop = |found| if found == wanted { Break(()) } else { Continue(()) };
        Ok(self.run(frame, |_, result| verdict(result).map(stop))?.is_break())
    }
}

pub fn reduce(
    frame: &mut Frame,
    items: &Items,
    callback: &Function,
    start: Value,
) -> Result<Value> {
    let mut so_far = start;
    let _ = items.visit(frame, |frame, arguments| {
        arguments[0] = std::mem::take(&mut so_far);
        so_far = frame.call(callback, arguments)?;
        Ok(Continue(()))
    })?;
    Ok(so_far)
}

/// The element or row that a call is about, from 0.
fn place(arguments: &[Value]) -> Result<usize> {
    Ok(arguments[1].to_number()? as usize - 1)
}

/// A callback that returns nothing has not said no, but made a mistake.
#[inline]
fn verdict(result: Value) -> Result<bool> {
    result.defined().unwrap_or_else(|| "".into()).to_bool()
}
