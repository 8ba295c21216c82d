//! The methods of `java.util.List` on arrays, and of `ConcurrentMap` on structs.

use crate::concurrency::AccessKind::{self, Commute, Write};
use crate::interpreter::FromValue;
use crate::interpreter::builtins::array::search::{Case, positions};
use crate::interpreter::builtins::structure;
use crate::text::Name;
use crate::value::{Array, Error, Result, Struct, Value};

pub fn list(array: &Array, method: &str, values: &[Value]) -> Result<Option<Value>> {
    let out_of_bounds = |index: f64| {
        let message = format!("Index {index} out of bounds for length {}", array.len());
        Error::new("java.lang.IndexOutOfBoundsException", message)
    };
    let element = |index: f64| {
        array.get(index as usize).filter(|_| index >= 0.0).ok_or_else(|| out_of_bounds(index))
    };
    Ok(Some(match (method, values) {
        ("SIZE", []) => array.len().into(),
        ("GET", [index]) => element(index.to_number()?)?,
        ("ADD", [value]) => array.push(value.clone()).map(|_| true)?.into(),
        ("ADDALL", [more]) => {
            let mut more = Array::from_value(more)?.steady_vec()?.into_iter();
            more.try_for_each(|value| array.push(value).map(drop)).map(|()| true)?.into()
        }
        ("INDEXOF", [wanted]) => {
            (positions(array, wanted, Case::Exact).next().unwrap_or(0) as i64 - 1).into()
        }
        ("LASTINDEXOF", [wanted]) => {
            (positions(array, wanted, Case::Exact).last().unwrap_or(0) as i64 - 1).into()
        }
        ("CONTAINSALL", [wanted]) => {
            let is_there = |it: Value| positions(array, &it, Case::Exact).next().is_some();
            Array::from_value(wanted)?.iter().all(is_there).into()
        }
        // A number could be an index or an element, by a Java type that no value here has.
        ("REMOVE", [wanted]) if !matches!(wanted, Value::Number(_)) => {
            let position = positions(array, wanted, Case::Exact).next();
            position.map(|at| array.splice(at - 1, 1, vec![])).transpose()?.is_some().into()
        }
        ("SUBLIST", [start, end]) => {
            let indexes = start.to_number()? as i64..end.to_number()? as i64;
            indexes.map(|index| element(index as f64)).collect::<Result<Array>>()?.into()
        }
        ("TOARRAY", []) => Array::from(array.snapshot()).into(),
        _ => return Ok(None),
    }))
}

/// Whether [`map`] has a method of this name, for `?.` and `?:` to know before they call it.
pub fn is_map_method(name: &Name) -> bool {
    const NAMES: &str = "GET SIZE MAPPINGCOUNT GETORDEFAULT CONTAINSKEY CONTAINSVALUE KEYSET VALUES \
        PUT PUTALL PUTIFABSENT REPLACE REMOVE";
    NAMES.split(' ').any(|known| known == name.key.as_str())
}

pub fn map(map: &Struct, method: &str, values: &[Value]) -> Result<Option<Value>> {
    let get = |key: &Value| Ok::<_, Error>(map.get(&key.to_text()?));
    let put_if =
        |key: &Value, new: &Value, kind: AccessKind, decide: &dyn Fn(Option<&Value>) -> bool| {
            if new.is_null() && map.is_case_sensitive() {
                return Err(Error::new("java.lang.NullPointerException", ""));
            }
            let key = key.to_text()?;
            if kind == Write || map.is_case_sensitive() {
                return map.set_if(&key, new.clone(), kind, decide).map(Option::unwrap_or_default);
            }
            let old = map.get(&key);
            if decide(old.as_ref()) {
                map.set(&key, new.clone())?;
            }
            Ok(old.unwrap_or_default())
        };
    // Where Lucee's own structs store, they give back the new value.
    let put = |key, new: &Value, kind, decide: &dyn Fn(Option<&Value>) -> bool| {
        let old = put_if(key, new, kind, decide)?;
        let gives_new = !map.is_case_sensitive() && decide(Some(&old).filter(|it| !it.is_null()));
        Ok::<_, Error>(if gives_new { new.clone() } else { old })
    };
    Ok(Some(match (method, values) {
        ("SIZE" | "MAPPINGCOUNT", []) => map.len().into(),
        ("GET", [key]) => get(key)?.unwrap_or_default(),
        ("GETORDEFAULT", [key, default]) => get(key)?.unwrap_or_else(|| default.clone()),
        ("CONTAINSKEY", [key]) => get(key)?.is_some().into(),
        ("CONTAINSVALUE", [wanted]) => {
            positions(&structure::values(map), wanted, Case::Exact).next().is_some().into()
        }
        ("KEYSET", []) => Array::from_iter(map.steady_keys()?).into(),
        ("VALUES", []) => structure::values(map).into(),
        ("PUT", [key, new]) => put(key, new, Write, &|_| true)?,
        ("PUTALL", [more]) => {
            structure::append(map, &Struct::from_value(more)?, true).map(|()| Value::Null)?
        }
        // A concurrent map tests and acts in one step, so which of two callers wins is no fault.
        // Lucee's own structs take two.
        ("PUTIFABSENT", [key, new]) => put(key, new, Commute, &|old| old.is_none())?,
        ("REPLACE", [key, new]) => put(key, new, Commute, &|old| old.is_some())?,
        ("REPLACE", [key, expected, new]) => {
            let is_expected = |old: Option<&Value>| old.is_some_and(|old| equals(old, expected));
            equals(&put_if(key, new, Commute, &is_expected)?, expected).into()
        }
        ("REMOVE", [key]) => map.remove(&key.to_text()?)?.unwrap_or_default(),
        ("REMOVE", [key, expected]) if !map.is_case_sensitive() => {
            let is_expected = get(key)?.is_some_and(|old| equals(&old, expected));
            if is_expected {
                map.remove(&key.to_text()?)?;
            }
            is_expected.into()
        }
        ("REMOVE", [key, expected]) => map
            .remove_if(&key.to_text()?, Commute, Some(&|old| equals(old, expected)))?
            .is_some()
            .into(),
        _ => return Ok(None),
    }))
}

/// Java's `equals`, except that containers count by identity: it runs under the map's lock.
fn equals(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a == b,
        _ => a.is_identical(b),
    }
}
