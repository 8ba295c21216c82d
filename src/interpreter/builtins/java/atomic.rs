//! `AtomicInteger`, `AtomicLong` and `AtomicBoolean`. Their state is an array of one element.

use super::{BOOLEAN, INTEGER};
use crate::concurrency;
use crate::concurrency::AccessKind::Commute;
use crate::value::{Array, Result, Value};

pub fn state(class: &str, initial: Option<&Value>) -> Result<Value> {
    Ok(Array::from(vec![convert(class, initial.unwrap_or(&Value::Null))?]).into())
}

fn convert(class: &str, value: &Value) -> Result<Value> {
    if class == BOOLEAN { value.to_bool().map(Value::from) } else { Ok(wrap(class, whole(value)?)) }
}

fn whole(value: &Value) -> Result<i64> {
    value.to_number().map(|number| number as i64)
}

fn wrap(class: &str, number: i64) -> Value {
    if class == INTEGER { (number as i32).into() } else { number.into() }
}

pub fn call(class: &str, cell: &Array, method: &str, values: &[Value]) -> Result<Option<Value>> {
    let get = || cell.get(0).unwrap_or_default();
    // It reads and writes in one step, and gives the old and the new value.
    let update = |change: &dyn Fn(&Value) -> Value| {
        cell.update(0, Commute, |old| change(old)).unwrap_or_default()
    };
    let add =
        |amount: i64| update(&|old| wrap(class, whole(old).unwrap_or(0).wrapping_add(amount)));
    Ok(Some(match (method, values) {
        ("GET", []) => get(),
        ("SET" | "LAZYSET", [new]) => cell.set(0, convert(class, new)?).map(|()| Value::Null)?,
        ("GETANDSET", [new]) => convert(class, new).map(|new| update(&|_| new.clone()).0)?,
        ("COMPAREANDSET" | "WEAKCOMPAREANDSET", [expected, new]) => {
            let (expected, new) = (convert(class, expected)?, convert(class, new)?);
            let (old, _) =
                update(&|old| if old.is_identical(&expected) { &new } else { old }.clone());
            let is_set = old.is_identical(&expected);
            if !is_set {
                concurrency::declined(cell.identity());
            }
            is_set.into()
        }
        _ if class == BOOLEAN => return Ok(None),
        ("INTVALUE" | "LONGVALUE" | "DOUBLEVALUE", []) => get(),
        ("GETANDINCREMENT", []) => add(1).0,
        ("INCREMENTANDGET", []) => add(1).1,
        ("GETANDDECREMENT", []) => add(-1).0,
        ("DECREMENTANDGET", []) => add(-1).1,
        ("GETANDADD", [amount]) => add(whole(amount)?).0,
        ("ADDANDGET", [amount]) => add(whole(amount)?).1,
        _ => return Ok(None),
    }))
}
