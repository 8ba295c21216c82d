//! What a callback is given for each kind of collection.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::{SmallVec, smallvec};

use crate::interpreter::{Args, Frame};
use crate::value::{Array, Query, Result, Struct, Value};

pub enum Items {
    /// `(element, index, array)`, but for the holes.
    Array(Array),
    /// `(key, value, struct)`.
    Struct(Struct),
    /// `(row, number, query)`.
    Query(Query),
    /// `(part, index, …)`: the parts of a string or a list, and the arguments that follow the index.
    Parts(Array, Vec<Value>),
}

impl Items {
    pub(super) fn array(args: &Args) -> Result<Self> {
        args.get(0).map(Self::Array)
    }

    pub(super) fn structure(args: &Args) -> Result<Self> {
        args.get(0).map(Self::Struct)
    }

    pub(super) fn query(args: &Args) -> Result<Self> {
        args.get(0).map(Self::Query)
    }

    pub(super) fn any(args: &Args) -> Result<Self> {
        match args.value(0) {
            Value::Array(_) => Self::array(args),
            Value::Struct(_) | Value::Component(_) => Self::structure(args),
            Value::Query(_) => Self::query(args),
            other => {
                Err(args
                    .invalid(0, format!("Cannot iterate over this type [{}]", other.type_name())))
            }
        }
    }

    /// Gives `visit` the arguments for each item, after one free place, which `reduce` fills.
    ///
    /// The length or the keys are taken at the start, and each item is read when its turn comes.
    pub(super) fn visit(
        &self,
        frame: &mut Frame,
        mut visit: impl FnMut(&mut Frame, &mut [Value]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let mut arguments: SmallVec<[Value; 5]> = smallvec![Value::Null; 3];
        match self {
            Self::Array(array) => arguments.push(array.clone().into()),
            Self::Struct(structure) => arguments.push(structure.clone().into()),
            Self::Query(query) => arguments.push(query.clone().into()),
            Self::Parts(_, context) => arguments.extend(context.iter().cloned()),
        }
        let arguments = arguments.as_mut_slice();
        let mut stops_at = |frame: &mut Frame, first: Value, second: Value| {
            std::mem::replace(&mut arguments[1], first).discard();
            std::mem::replace(&mut arguments[2], second).discard();
            visit(frame, arguments).map(|flow| flow.is_break())
        };
        match self {
            Self::Array(array) | Self::Parts(array, _) => {
                for index in 0..array.steady_len()? {
                    let element = array.get(index);
                    if !matches!(element, Some(Value::Null))
                        && stops_at(frame, element.unwrap_or_default(), (index + 1).into())?
                    {
                        return Ok(Break(()));
                    }
                }
            }
            Self::Struct(structure) => {
                for key in structure.walk() {
                    let key = key?;
                    if let Some(value) = structure.lookup(&key, None)
                        && stops_at(frame, key.into(), value)?
                    {
                        return Ok(Break(()));
                    }
                }
            }
            Self::Query(query) => {
                let row_count = query.row_counter();
                for row in (0..row_count()).take_while(|&row| row < row_count()) {
                    let cells = query.row(row).into_ordered().into();
                    frame.context.enter_query(query, None, row..row + 1);
                    let stops = stops_at(frame, cells, (row + 1).into());
                    frame.context.leave_query();
                    if stops? {
                        return Ok(Break(()));
                    }
                }
            }
        }
        Ok(Continue(()))
    }
}
