//! Struct functions.

pub(super) mod nested;

use super::array::join;
use super::sorting::{self, Kind, Order};
use super::{Builtin, Member, Receiver, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::text::Text;
use crate::value::{Array, Component, Error, Result, Role, Struct, Value};

const STRUCT: &str = "struct|structure|object";
const SORT_TYPE: &str = "sortType|sortTypeOrSortFunc";

const fn member(name: &'static str) -> Member {
    Receiver::Struct.member(name)
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("struct", &[], &[], |_, args| match args.values {
        [] => Ok(Struct::from_iter(args.others.iter().cloned()).into()),
        _ => Err(Error::expression("the function [struct] takes only named arguments")),
    })
    .open(),
    builtin("structNew", &[], &["type", "onMissingKey"], new),
    builtin("structKeyExists", &[STRUCT, "key"], &[], key_exists)
        .members(&[member("keyExists")])
        .shortcut(super::Shortcut::Binary(|keys, key| match (keys, key) {
            (Value::Struct(keys), Value::Text(key)) => keys.peek_contains(key).map(Value::from),
            _ => None,
        })),
    builtin("structCount", &[STRUCT], &[], |_, args| Ok(keyed(args)?.len().into()))
        .members(&[member("count"), member("len")]),
    builtin("structIsEmpty", &[STRUCT], &[], |_, args| Ok(keyed(args)?.is_empty().into()))
        .members(&[member("isEmpty")]),
    builtin("structKeyArray", &[STRUCT], &[], |_, args| keys(args).map(Value::from))
        .members(&[member("keyArray")]),
    builtin("structKeyList", &[STRUCT], &["delimiter|delimiters"], |_, args| {
        join(&keys(args)?, args.get(1)?, "")
    })
    .members(&[member("keyList")]),
    builtin("structValueArray", &[STRUCT], &[], |_, args| Ok(values(&args.get(0)?).into()))
        .members(&[member("valueArray")]),
    builtin("structFind", &[STRUCT, "key"], &["defaultValue"], |frame, args| {
        match args.unpack::<(Struct, Text, Option<Value>)>()? {
            (structure, key, Some(default)) => Ok(structure.get(&key).unwrap_or(default)),
            (structure, key, None) => frame.require(&structure.into(), &key, None),
        }
    })
    .members(&[member("find")]),
    builtin("structInsert", &[STRUCT, "key", "value"], &["allowOverwrite|overwrite"], insert)
        .members(&[member("insert").chained()]),
    builtin("structUpdate", &[STRUCT, "key", "value"], &[], |_, args| {
        let (structure, key, value): (Struct, Text, Value) = args.unpack()?;
        if !structure.contains(&key) {
            return Err(no_key(&key));
        }
        structure.set(&key, value).map(|()| true.into())
    })
    .members(&[member("update").chained()]),
    builtin(
        "structDelete",
        &[STRUCT, "key"],
        &["indicateNotExisting|indicateExists"],
        |_, args| {
            let (structure, key, tells): (Struct, Text, bool) = args.unpack()?;
            Ok((delete(&structure, &key)?.and_then(Value::defined).is_some() || !tells).into())
        },
    ),
    // Where the function says whether the key was there, the member throws.
    builtin(
        "Struct.delete",
        &[STRUCT, "key"],
        &["indicateNotExisting|indicateExists"],
        |_, args| {
            let (structure, key, insists): (Struct, Text, bool) = args.unpack()?;
            if delete(&structure, &key)?.is_none() && insists {
                return Err(Error::new("template", format!("Cannot delete item with key {key}")));
            }
            Ok(structure.into())
        },
    )
    .members(&[member("delete")]),
    builtin("structClear", &[STRUCT], &[], |_, args| {
        args.get::<Struct>(0)?.clear().map(|()| true.into())
    })
    .members(&[member("clear").chained()]),
    builtin("structAppend", &["struct1", "struct2"], &["overwriteFlag"], |_, args| {
        let (target, source, overwrite): (Struct, Struct, Option<bool>) = args.unpack()?;
        append(&target, &source, overwrite.unwrap_or(true)).map(|()| true.into())
    })
    .members(&[member("append").chained()]),
    builtin("structCopy", &[STRUCT], &[], copy).members(&[member("copy")]),
    builtin("structSort", &["base"], &[SORT_TYPE, "sortOrder", "pathToSubElement|path"], sort)
        .members(&[member("sort")]),
    builtin("structToSorted", &["base"], &[SORT_TYPE, "sortOrder", "localeSensitive"], to_sorted)
        .members(&[member("toSorted")]),
];

fn new(_: &mut Frame, args: &Args) -> Result<Value> {
    if !args.value(1).is_null() {
        return Err(Error::unsupported("the argument [onMissingKey] of the function [structNew]"));
    }
    let Some(kind) = args.get::<Option<Text>>(0)? else { return Ok(Struct::new().into()) };
    match &*keyword(&kind) {
        "sync" | "synchronized" | "syncronized" => Ok(Struct::new().into()),
        "ordered" | "linked" | "weak" | "weaked" | "soft" => {
            Ok(Struct::new().into_ordered().into())
        }
        "normal" | "regular" => Ok(Struct::with_role(Role::HASH_MAP, []).into()),
        "casesensitive" | "ordered-casesensitive" => Ok(Struct::case_sensitive().into()),
        bounded if bounded.starts_with("max:") => {
            Err(Error::unsupported(format!("a struct of the type [{kind}]")))
        }
        _ => Err(Error::application(
            "valid struct types are [normal, weak, linked, soft, synchronized,\
             ordered-casesensitive,casesensitive,max:<number>]",
        )),
    }
}

fn no_key(key: &str) -> Error {
    Error::expression(format!("key [{key}] doesn't exist"))
}

/// The first argument of a function that only reads keys, where a query's columns count too.
fn keyed(args: &Args) -> Result<Struct> {
    match args.value(0) {
        Value::Query(query) => Ok(query.by_name().clone()),
        _ => args.get(0),
    }
}

fn key_exists(frame: &mut Frame, args: &Args) -> Result<Value> {
    Ok(Value::from(match (args.value(0), args.value(1)) {
        (Value::Struct(structure), Value::Text(key)) => structure.contains(key),
        (Value::Query(_), _) => return super::query::has_column(frame, args),
        _ => keyed(args)?.contains(&args.get(1)?),
    }))
}

fn keys(args: &Args) -> Result<Array> {
    Ok(Array::from_iter(keyed(args)?.steady_keys()?))
}

pub(super) fn values(structure: &Struct) -> Array {
    structure.entries().into_iter().map(|(_, value)| value).collect()
}

fn insert(_: &mut Frame, args: &Args) -> Result<Value> {
    let (structure, key, value, overwrite): (Struct, Text, Value, bool) = args.unpack()?;
    if !overwrite && structure.contains(&key) {
        return Err(Error::expression(format!("key [{key}] already exist in struct")));
    }
    structure.set(&key, value).map(|()| true.into())
}

fn delete(structure: &Struct, key: &Text) -> Result<Option<Value>> {
    if is_fixed(structure, key) { Ok(None) } else { structure.remove(key) }
}

/// Lucee passes over these keys without an error when it deletes or appends.
fn is_fixed(structure: &Struct, key: &Text) -> bool {
    structure.keeps_this_at(key) || structure.identity().is_some() && structure.is_read_only()
}

pub(super) fn append(target: &Struct, source: &Struct, overwrite: bool) -> Result<()> {
    let mut entries =
        source.steady_entries()?.into_iter().filter(|(key, _)| !is_fixed(target, key));
    entries.try_for_each(|(key, value)| {
        if overwrite || !target.contains(&key) { target.set(&key, value) } else { Ok(()) }
    })
}

/// A shallow copy, except that arrays directly in the struct are copied as well.
fn copy(_: &mut Frame, args: &Args) -> Result<Value> {
    if let Value::Component(original) = args.value(0) {
        let copy = Component::new(original.class().clone());
        append(copy.this(), original.this(), true)?;
        append(copy.variables(), original.variables(), true)?;
        if original.variables().keeps_this_at(literal!("THIS")) {
            copy.list_this();
        }
        return Ok(copy.into());
    }
    let original: Struct = args.get(0)?;
    let copy = original.empty_copy();
    for (key, value) in original.steady_entries()? {
        match value {
            Value::Array(array) => copy.set(&key, Array::from(array.steady_vec()?))?,
            other => copy.set(&key, other)?,
        }
    }
    Ok(copy.into())
}

/// The keys, in the order of their values, or of a comparator of keys.
fn sort(frame: &mut Frame, args: &Args) -> Result<Value> {
    let entries = args.get::<Struct>(0)?.steady_entries()?.into_iter();
    let (keys, mut values): (Vec<Value>, Vec<_>) = entries.map(|(k, v)| (k.into(), v)).unzip();
    let indexes = match args.value(1) {
        Value::Function(compare) => sorting::by_callback(frame, &keys, compare)?,
        _ => {
            for step in args.get::<Text>(3)?.split_terminator('.').map(Text::from) {
                for value in &mut values {
                    let inner = value.as_struct().and_then(|outer| outer.get(&step));
                    *value = inner.ok_or_else(|| no_key(&step))?;
                }
            }
            Order::read(args, 1, Kind::Text)?.arrange(&values)?
        }
    };
    Ok(Array::from_iter(indexes.into_iter().map(|index| keys[index].clone())).into())
}

/// A struct in the order of its keys, or of a comparator of two values and their keys.
fn to_sorted(frame: &mut Frame, args: &Args) -> Result<Value> {
    let entries = args.get::<Struct>(0)?.steady_entries()?;
    let key = |index: usize| Value::from(&entries[index].0);
    let value = |index: usize| entries[index].1.clone();
    let indexes = match args.value(1) {
        Value::Function(compare) => sorting::by_comparator(entries.len(), |a, b| {
            frame.call(compare, &[value(a), value(b), key(a), key(b)])
        })?,
        _ => {
            let order = Order::read(args, 1, Kind::Text)?.by_locale(args.get(3)?);
            order.arrange(&Vec::from_iter((0..entries.len()).map(key)))?
        }
    };
    let sorted = indexes.into_iter().map(|index| entries[index].clone());
    Ok(Struct::with_role(Role::ORDERED, sorted).into())
}
