//! Finding elements. Simple values match if their text does, or in the `NoCase` forms if `==`
//! holds. Containers match if their contents do.

use foldhash::{HashMap, HashSet};

use super::{elements, member};
use crate::interpreter::builtins::Evaluation::Column;
use crate::interpreter::builtins::{Builtin, builtin};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Result, Value};

const NEEDLE: &str = "value|value_or_closure|object|closure|function|udf|callback";
const CONTAINS: &[&str] = &["haystack|array|arr", "needle|value|object|obj|o"];

pub const FUNCTIONS: &[Builtin] = &[
    builtin("arrayFind", &["array", NEEDLE], &[], |frame, args| find(frame, args, Case::Exact))
        .members(&[member("find")])
        .first_argument(Column),
    builtin("arrayFindNoCase", &["array", NEEDLE], &[], |frame, args| find(frame, args, Case::Any))
        .members(&[member("findNoCase")])
        .first_argument(Column),
    builtin("arrayFindAll", &["array", NEEDLE], &[], |frame, args| {
        Ok(Array::from_iter(matches(frame, args, Case::Exact, usize::MAX)?).into())
    })
    .members(&[member("findAll")]),
    builtin("arrayFindAllNoCase", &["array", NEEDLE], &[], |frame, args| {
        Ok(Array::from_iter(matches(frame, args, Case::Any, usize::MAX)?).into())
    })
    .members(&[member("findAllNoCase")]),
    builtin("arrayContains", CONTAINS, &["substringMatch"], |_, args| contains(args, Case::Exact))
        .members(&[member("contains")])
        .first_argument(Column),
    builtin("arrayContainsNoCase", CONTAINS, &["substringMatch"], |_, args| {
        contains(args, Case::Any)
    })
    .members(&[member("containsNoCase")])
    .first_argument(Column),
    builtin("arrayRemoveDuplicates", &["array"], &["ignoreCase"], remove_duplicates)
        .members(&[member("removeDuplicates")]),
];

#[derive(Clone, Copy)]
pub enum Case {
    Exact,
    Any,
}

impl Case {
    #[inline]
    pub fn same(self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) if a.get() == b.get() => true,
            // Numbers this far apart cannot have the same text.
            (Value::Number(a), Value::Number(b)) if (a.get() - b.get()).abs() > 1e-9 => false,
            (Value::Text(a), Value::Text(b)) if matches!(self, Self::Exact) => a == b,
            _ if a.is_simple() || b.is_simple() => {
                a.is_simple() && b.is_simple() && self.same_simple(a, b)
            }
            _ => self.same_contents(a, b),
        }
    }

    fn same_simple(self, a: &Value, b: &Value) -> bool {
        match self {
            Self::Exact => matches!((a.to_text(), b.to_text()), (Ok(a), Ok(b)) if a == b),
            Self::Any => a.equals(b).unwrap_or(false),
        }
    }

    /// Keeps its own stack, so any depth will do, and takes a pair that it meets again as equal.
    fn same_contents(self, a: &Value, b: &Value) -> bool {
        let (mut pending, mut met) = (vec![(a.clone(), b.clone())], HashSet::default());
        while let Some((a, b)) = pending.pop() {
            let addresses = (a.address(), b.address());
            if addresses.0.is_some() && (addresses.0 == addresses.1 || !met.insert(addresses)) {
                continue;
            }
            let Some(pairs) = paired_parts(&a, &b) else { return false };
            for (a, b) in pairs {
                if !a.is_simple() && !b.is_simple() {
                    pending.push((a, b));
                } else if !self.same(&a, &b) {
                    return false;
                }
            }
        }
        true
    }
}

/// The parts that must match, or `None` if the two differ in kind or shape.
fn paired_parts(a: &Value, b: &Value) -> Option<Vec<(Value, Value)>> {
    match (a, b) {
        (Value::Null, Value::Null) => Some(Vec::new()),
        (Value::Binary(a), Value::Binary(b)) => (**a == **b).then(Vec::new),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            Some(a.iter().zip(b.iter()).collect())
        }
        (Value::Struct(a), Value::Struct(b)) if a.len() == b.len() => a
            .entries()
            .into_iter()
            .map(|(key, value)| Some((value, b.lookup(&key, None)?)))
            .collect(),
        (Value::Query(a), Value::Query(b)) => {
            Some(vec![(a.by_name().clone().into(), b.by_name().clone().into())])
        }
        _ => None,
    }
}

/// Where `wanted` is, counted from 1.
pub fn positions(array: &Array, wanted: &Value, case: Case) -> impl Iterator<Item = usize> {
    let found = move |(element, at): (Value, usize)| case.same(&element, wanted).then_some(at);
    array.iter().zip(1..).filter_map(found)
}

/// The first few positions where the second argument is, or which it says yes to.
fn matches(frame: &mut Frame, args: &Args, case: Case, most: usize) -> Result<Vec<usize>> {
    let array: Array = args.get(0)?;
    let Value::Function(accepts) = args.value(1) else {
        return Ok(positions(&array, args.value(1), case).take(most).collect());
    };
    let mut found = Vec::new();
    for (element, position) in array.iter().zip(1..=array.len()) {
        if !element.is_null() && frame.call(accepts, &[element])?.to_bool()? {
            found.push(position);
            if found.len() == most {
                break;
            }
        }
    }
    Ok(found)
}

fn find(frame: &mut Frame, args: &Args, case: Case) -> Result<Value> {
    Ok(matches(frame, args, case, 1)?.pop().unwrap_or(0).into())
}

fn contains(args: &Args, case: Case) -> Result<Value> {
    let array: Array = args.get(0)?;
    if !args.get::<bool>(2)? {
        return Ok(positions(&array, args.value(1), case).next().unwrap_or(0).into());
    }
    let folded = |text: Text| match case {
        Case::Exact => text,
        Case::Any => text.to_lowercase().into(),
    };
    let part = folded(args.get(1)?);
    let has_part =
        |element: Value| element.to_text().is_ok_and(|text| folded(text).contains(&*part));
    Ok(array.iter().position(has_part).map_or(0, |index| index + 1).into())
}

fn remove_duplicates(frame: &mut Frame, args: &Args) -> Result<Value> {
    let case = if args.get(1)? { Case::Any } else { Case::Exact };
    let (mut kept, mut by_print) = (Vec::new(), HashMap::<u32, Vec<usize>>::default());
    for element in elements(args, 0)? {
        frame.tick()?;
        let alike = by_print.entry(fingerprint(&element, 3)).or_default();
        if !alike.iter().any(|&index| case.same(&kept[index], &element)) {
            alike.push(kept.len());
            kept.push(element);
        }
    }
    Ok(Array::from(kept).into())
}

/// A number that matching values have in common, from their first few levels.
fn fingerprint(value: &Value, levels: u32) -> u32 {
    let part = |value: &Value| fingerprint(value, levels - 1);
    match value {
        Value::Array(array) if levels > 0 => {
            array.iter().fold(1, |print, element| print.wrapping_mul(31) ^ part(&element))
        }
        Value::Struct(structure) if levels > 0 => {
            let entry = |(key, value): (Text, Value)| part(&value).wrapping_mul(key.key_hash() | 1);
            structure.entries().into_iter().map(entry).fold(0, u32::wrapping_add)
        }
        simple if simple.is_simple() => {
            // `01`, `yes` and 1 may all match.
            let number = simple.as_bool().and_then(|_| simple.as_number()).map(Value::from);
            number.as_ref().unwrap_or(simple).to_text().map_or(0, |text| text.key_hash())
        }
        Value::Component(_) | Value::Function(_) => value.address().unwrap_or(0) as u32,
        _ => 0,
    }
}
