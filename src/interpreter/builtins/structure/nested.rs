//! Functions that reach into structs within structs.

use std::fmt::Write;

use super::{STRUCT, member};
use crate::interpreter::builtins::{Builtin, builtin, keyword};
use crate::interpreter::{Args, Frame, FromValue};
use crate::text::{Text, caseless_eq};
use crate::value::{Array, Error, Result, Struct, Trail, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("structFindKey", &["top|struct", "key"], &["scope"], |frame, args| {
        Search::run(frame, args, Target::Key)
    })
    .members(&[member("findKey")]),
    builtin("structFindValue", &["top|struct", "key"], &["scope"], |frame, args| {
        Search::run(frame, args, Target::Value)
    })
    .members(&[member("findValue")]),
    builtin("structGet", &["path|pathDesired"], &[], get),
    builtin(
        "structKeyTranslate",
        &[STRUCT],
        &["deepTranslation", "leaveOriginalKey"],
        |_, args| {
            let (top, deep, keep): (Struct, bool, bool) = args.unpack()?;
            translate(&top.into(), deep, keep, &mut Trail::default()).map(Value::from)
        },
    )
    .members(&[member("keyTranslate")]),
];

enum Target {
    Key,
    Value,
}

struct Search {
    target: Target,
    wanted: Text,
    wants_all: bool,
    path: String,
    found: Array,
}

impl Search {
    fn run(frame: &mut Frame, args: &Args, target: Target) -> Result<Value> {
        let (top, wanted, scope): (Struct, Text, Text) = args.unpack()?;
        let wants_all = match &*keyword(&scope) {
            "" | "one" => false,
            "all" => true,
            _ => return Err(args.invalid(2, format!("[{scope}] is not one of [one, all]"))),
        };
        let mut search =
            Self { target, wanted, wants_all, path: String::new(), found: Array::new() };
        search.within(frame, &top.into(), &mut Trail::default())?;
        Ok(search.found.into())
    }

    fn within(&mut self, frame: &mut Frame, owner: &Value, trail: &mut Trail) -> Result<()> {
        let parts: Vec<(Option<Text>, Value)> = match owner {
            Value::Struct(all) => {
                all.steady_entries()?.into_iter().map(|(k, v)| (Some(k), v)).collect()
            }
            Value::Array(all) => {
                all.steady_vec()?.into_iter().map(|element| (None, element)).collect()
            }
            _ => return Ok(()),
        };
        let length = self.path.len();
        let walk = |trail: &mut Trail| {
            for ((key, value), position) in parts.into_iter().zip(1..) {
                frame.tick()?;
                if !self.wants_all && !self.found.is_empty() {
                    break;
                }
                self.path.truncate(length);
                // Writing to a string cannot fail.
                let _ = match &key {
                    Some(key) => write!(self.path, ".{key}"),
                    None => write!(self.path, "[{position}]"),
                };
                if let Some(key) = key {
                    self.consider(owner, key, &value)?;
                }
                self.within(frame, &value, trail)?;
            }
            Ok(())
        };
        trail.enter(owner, walk).map(drop)
    }

    fn consider(&self, owner: &Value, key: Text, value: &Value) -> Result<()> {
        let detail = match self.target {
            Target::Key if key.same_key(&self.wanted) => ("value", value.clone()),
            Target::Value if value.is_simple() && caseless_eq(&value.to_text()?, &self.wanted) => {
                ("key", key.into())
            }
            _ => return Ok(()),
        };
        let hit =
            Struct::from([("path", self.path.as_str().into()), ("owner", owner.clone()), detail]);
        self.found.push(hit.into()).map(drop)
    }
}

/// The value of a variable, which is made an empty struct if it does not exist.
fn get(frame: &mut Frame, args: &Args) -> Result<Value> {
    let path: Text = args.get(0)?;
    if let Some(value) = frame.find_path(&path)? {
        return Ok(value);
    }
    // Keys after the last index, or else after the variable, are made as they are spelled.
    let indexed = path.rfind(']').unwrap_or(0);
    let (root, keys) =
        path.split_at(path[indexed..].find('.').map_or(path.len(), |dot| indexed + dot));
    let top = match frame.find_path(root)? {
        Some(top) => Struct::from_value(&top)?,
        None => {
            let top = Struct::new();
            frame.assign_path(root, top.clone().into()).map(|()| top)?
        }
    };
    keys.split('.').skip(1).try_fold(top, child).map(Value::from)
}

/// Turns keys with dots in them into nested structs, and returns how many there were.
fn translate(value: &Value, deep: bool, keep: bool, trail: &mut Trail) -> Result<usize> {
    let Value::Struct(top) = value else { return Ok(0) };
    let walk = |trail: &mut Trail| {
        let mut count = 0;
        for (key, value) in top.entries() {
            if deep {
                count += translate(&value, deep, keep, trail)?;
            }
            let Some((parents, last)) = key.rsplit_once('.') else { continue };
            parents.split('.').try_fold(top.clone(), child)?.set(&last.into(), value)?;
            if !keep {
                top.remove(&key)?;
            }
            count += 1;
        }
        Ok(count)
    };
    Ok(trail.enter(value, walk)?.unwrap_or(0))
}

fn child(parent: Struct, key: &str) -> Result<Struct> {
    let key = Text::from(key);
    match parent.get(&key) {
        Some(Value::Struct(child)) => Ok(child),
        Some(_) => Err(Error::expression(format!("the key [{key}] exists, and is not a struct"))),
        None => {
            let child = Struct::new();
            parent.set(&key, child.clone()).map(|()| child)
        }
    }
}
