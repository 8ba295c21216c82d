//! The little Java that CFML treats as part of the language.
//!
//! Each kind of object has a `call`, which takes a method's name in upper case and gives `None` for
//! a method that it lacks. That stops the run as unsupported, since real Java may well have it.

mod atomic;
mod builder;
pub(super) mod cast;
mod class_path;
mod collections;
pub mod system;
mod text;

use uuid::Uuid;

use super::future::Future;
use super::math::random::new_uuid;
use super::{array, query, structure};
use crate::interpreter::Frame;
use crate::text::Name;
use crate::value::{Error, NotThreadSafe, Object, Result, Struct, Timespan, Value};

pub use collections::is_map_method;

const BUILDER: &str = "java.lang.StringBuilder";
const SYSTEM: &str = "java.lang.System";
const UUID: &str = "java.util.UUID";
const MAP: &str = "java.util.concurrent.ConcurrentHashMap";
const INTEGER: &str = "java.util.concurrent.atomic.AtomicInteger";
const LONG: &str = "java.util.concurrent.atomic.AtomicLong";
const BOOLEAN: &str = "java.util.concurrent.atomic.AtomicBoolean";

const CLASSES: [&str; 7] = [BUILDER, SYSTEM, UUID, MAP, INTEGER, LONG, BOOLEAN];

/// What `createObject("java", name)` gives. As on Lucee, that serves as an instance until `init`
/// makes another.
pub fn class(frame: &Frame, name: &str) -> Result<Value> {
    new(frame, name, &[])
}

pub fn new(frame: &Frame, name: &str, values: &[Value]) -> Result<Value> {
    let known = CLASSES.into_iter().find(|class| *class == name.trim());
    construct(known.ok_or_else(|| class_path::missing(frame, name))?, values)
}

fn construct(class: &'static str, values: &[Value]) -> Result<Value> {
    let state = match (class, values) {
        // Lucee treats a map as a struct.
        (MAP, [] | [Value::Number(_), ..]) => return Ok(Struct::case_sensitive().into()),
        (MAP, [Value::Struct(entries)]) => {
            let map = Struct::case_sensitive();
            return structure::append(&map, entries, true).map(|()| map.into());
        }
        (BUILDER, [] | [_]) => {
            return Ok(Object::new(class, builder::state(values.first())?, NotThreadSafe).into());
        }
        (INTEGER | LONG | BOOLEAN, [] | [_]) => atomic::state(class, values.first())?,
        (SYSTEM | UUID, []) => Value::Null,
        _ => return Err(unsupported(class, "init", values)),
    };
    Ok(Object::new(class, state, ()).into())
}

fn unsupported(class: &str, method: &str, values: &[Value]) -> Error {
    let arguments = match values.len() {
        1 => "1 argument".into(),
        count => format!("{count} arguments"),
    };
    Error::unsupported(format!("the method [{method}] of [{class}] with {arguments}"))
}

pub fn call_method(
    frame: &mut Frame,
    object: &Object,
    name: &Name,
    values: &[Value],
) -> Result<Value> {
    let (class, method) = (object.class(), name.key.as_str());
    let result = match (object.state(), method, values) {
        _ if let Some(future) = object.native::<Future>() => {
            future.call(frame, object, method, values)?
        }
        (_, "INIT", _) => Some(construct(class, values)?),
        (_, "TOSTRING", []) => object.simple().map(|it| it.to_text()).transpose()?.map(Value::from),
        (Value::Array(cell), ..) if class == BUILDER => {
            builder::call(object, cell, method, values)?
        }
        (Value::Array(cell), ..) => atomic::call(class, cell, method, values)?,
        _ if class == SYSTEM => system::call(method, values)?,
        (state, ..) => uuid(state, method, values)?,
    };
    result.ok_or_else(|| unsupported(class, &name.spelled, values))
}

/// The methods that arrays, structs, dates and their kin have on Lucee because they are Java objects there.
pub fn call_inherited(receiver: &Value, name: &Name, values: &[Value]) -> Result<Option<Value>> {
    match (receiver, name.key.as_str(), values) {
        (
            Value::Array(_)
            | Value::Struct(_)
            | Value::Date(_)
            | Value::Timespan(_)
            | Value::Bool(_),
            "TOSTRING",
            [],
        ) => text::of(receiver).map(|text| Some(text.into())),
        (Value::Number(_) | Value::Timespan(_), "INTVALUE" | "LONGVALUE" | "DOUBLEVALUE", []) => {
            cast::cast(name.key.trim_end_matches("VALUE"), receiver, 0).map(Some)
        }
        (Value::Array(array), "GETDIMENSION", []) => {
            Ok(Some(usize::from(array.dimensions()).into()))
        }
        (Value::Query(rows), "GETROWCOUNT" | "GETRECORDCOUNT", []) => {
            Ok(Some(rows.row_count().into()))
        }
        (Value::Array(array), method, _) => collections::list(array, method, values),
        (Value::Struct(map), "INIT", _) if map.is_case_sensitive() => {
            construct(MAP, values).map(Some)
        }
        (Value::Struct(map), method, _) => collections::map(map, method, values),
        (Value::Date(date), "GETTIME", []) => Ok(Some(date.millis().into())),
        (Value::Date(date), method @ ("BEFORE" | "AFTER" | "EQUALS" | "COMPARETO"), [other]) => {
            let order = date.millis().cmp(&other.to_date()?.millis());
            Ok(Some(match method {
                "BEFORE" => order.is_lt().into(),
                "AFTER" => order.is_gt().into(),
                "EQUALS" => order.is_eq().into(),
                _ => (order as i32).into(),
            }))
        }
        (Value::Bool(_), "EQUALS", [other]) => Ok(Some(receiver.is_identical(other).into())),
        (Value::Timespan(span), "EQUALS", [other]) => {
            Ok(Some(matches!(other, Value::Timespan(other) if other == span).into()))
        }
        (Value::Timespan(span), getter, []) => Ok(timespan_part(*span, getter).map(Value::from)),
        (Value::Query(rows), "VALUELIST", [name, delimiter @ ..]) => {
            let delimiter = delimiter.first().map(Value::to_text).transpose()?;
            array::join(&query::column(rows, &name.to_text()?)?, delimiter, "").map(Some)
        }
        _ => Ok(None),
    }
}

fn timespan_part(span: Timespan, getter: &str) -> Option<i64> {
    let [days, hours, minutes, seconds, millis] = span.parts();
    Some(match getter {
        "GETMILLIS" => span.millis(),
        "GETSECONDS" => span.millis() / 1000,
        "GETDAY" => days,
        "GETHOUR" => hours,
        "GETMINUTE" => minutes,
        "GETSECOND" => seconds,
        "GETMILLI" => millis,
        _ => return None,
    })
}

/// An instance's state is its text.
fn uuid(state: &Value, method: &str, values: &[Value]) -> Result<Option<Value>> {
    let instance = |uuid: Uuid| Object::new(UUID, uuid.to_string().into(), ()).into();
    let parse = |value: &Value| {
        let text = value.to_text()?;
        let message = format!("Invalid UUID string: {text}");
        Uuid::try_parse(&text)
            .map_err(|_| Error::new("java.lang.IllegalArgumentException", message))
    };
    Ok(Some(match (method, values) {
        ("RANDOMUUID", []) => instance(new_uuid()?),
        ("FROMSTRING", [text]) => instance(parse(text)?),
        ("VERSION", []) => parse(state)?.get_version_num().into(),
        ("EQUALS", [other]) => {
            matches!(other, Value::Object(other) if other.state().is_identical(state)).into()
        }
        _ => return Ok(None),
    }))
}
