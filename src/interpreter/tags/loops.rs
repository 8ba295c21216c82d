//! `cfloop`.

use super::rows::query_loop;
use super::{Definition, Target, body, tag};
use crate::interpreter::context::Looper;
use crate::interpreter::flow::{Flow, turn};
use crate::interpreter::loops::until_failure;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Tag;
use crate::text::{Text, split_at_any};
use crate::value::{Array, Error, Result, Value};

pub(super) const TAGS: &[Definition] = &[tag(
    "loop",
    &[],
    &[
        "index|key",
        "item|value",
        "from",
        "to",
        "step",
        "array",
        "list",
        "collection|struct",
        "delimiters",
        "times",
        "label",
        "query",
        "group",
        "groupCaseSensitive",
        "startRow",
        "endRow",
        "maxRows",
    ],
    any_loop,
)
.targets(&["index", "item", "query"])];

const FROM: usize = 2;
const TO: usize = 3;
const STEP: usize = 4;
const ARRAY: usize = 5;
const LIST: usize = 6;
const COLLECTION: usize = 7;
const DELIMITERS: usize = 8;
const TIMES: usize = 9;
const LABEL: usize = 10;

struct TagLoop<'t> {
    tag: &'t Tag,
    index: Option<Target<'t>>,
    item: Option<Target<'t>>,
    label: Option<&'t str>,
}

fn any_loop(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let label: Option<Text> = args.get(LABEL)?;
    let (index, item) = (Target::of(tag, args, 0)?, Target::of(tag, args, 1)?);
    let each = TagLoop { tag, index, item, label: label.as_deref() };
    let has = |index| !args.value(index).is_null();
    if has(ARRAY) {
        let array: Array = args.get(ARRAY)?;
        let first = args.get::<Option<i64>>(FROM)?.unwrap_or(1).max(1) as usize;
        let last = args.get::<Option<i64>>(TO)?.map_or(usize::MAX, |last| last.max(0) as usize);
        let positions = first..=last.min(array.len());
        let entries =
            positions.map_while(|position| Some((position.into(), array.get(position - 1)?)));
        each.over(frame, entries.filter(|(_, element)| !element.is_null()))
    } else if has(LIST) {
        let (list, delimiters): (Text, Option<Text>) = (args.get(LIST)?, args.get(DELIMITERS)?);
        let delimiters = delimiters.as_deref().unwrap_or(",");
        if delimiters.is_empty() {
            return each.over_characters(frame, &list);
        }
        let items = split_at_any(&list, delimiters).filter(|item| !item.is_empty());
        each.over(
            frame,
            items.zip(1_usize..).map(|(item, position)| (position.into(), item.into())),
        )
    } else if has(COLLECTION) {
        each.over_collection(frame, args.value(COLLECTION).clone())
    } else if has(FROM) && has(TO) {
        each.count(
            frame,
            args.get(FROM)?,
            args.get(TO)?,
            args.get::<Option<f64>>(STEP)?.unwrap_or(1.0),
        )
    } else if has(TIMES) {
        each.count(frame, 1.0, args.get(TIMES)?, 1.0)
    } else {
        let invalid = || Error::application("invalid combination of attributes for tag [loop]");
        query_loop(frame, tag, Looper::Loop, args, each.label)?.ok_or_else(invalid)
    }
}

impl TagLoop<'_> {
    fn count(&self, frame: &mut Frame, from: f64, to: f64, step: f64) -> Result<Flow> {
        if step == 0.0 {
            return Ok(Flow::Next);
        }
        let (target, body) = (self.index.as_ref().or(self.item.as_ref()), body(self.tag));
        let mut index = from;
        loop {
            // The index ends one step past the last turn, as on Lucee.
            if let Some(target) = target {
                target.assign(frame, index)?;
            }
            if !(if step > 0.0 { index <= to } else { index >= to }) {
                return Ok(Flow::Next);
            }
            turn!(frame, body, self.label, self.tag.span);
            index += step;
        }
    }

    /// With both `index` and `item`, they get the position and the value. One alone gets the value.
    fn over(
        &self,
        frame: &mut Frame,
        entries: impl Iterator<Item = (Value, Value)>,
    ) -> Result<Flow> {
        let body = body(self.tag);
        for (position, value) in entries {
            match (&self.index, &self.item) {
                (Some(index), Some(item)) => {
                    index.assign(frame, position).and_then(|()| item.assign(frame, value))?
                }
                (Some(only), None) | (None, Some(only)) => only.assign(frame, value)?,
                (None, None) => {}
            }
            turn!(frame, body, self.label, self.tag.span);
            frame.now_at(self.tag.span);
        }
        Ok(Flow::Next)
    }

    /// A list without delimiters is one of characters.
    #[inline(never)]
    fn over_characters(&self, frame: &mut Frame, text: &str) -> Result<Flow> {
        let entry = |(c, position): (char, usize)| (position.into(), Text::character(c).into());
        self.over(frame, text.chars().zip(1..).map(entry))
    }

    /// Here one variable alone gets the key.
    fn over_collection(&self, frame: &mut Frame, collection: Value) -> Result<Flow> {
        let wants_values = self.index.is_some() && self.item.is_some();
        if wants_values && let Some(structure) = collection.as_struct() {
            let entry = |key: Text| (Value::from(&key), structure.get(&key).unwrap_or_default());
            let entries = structure.walk().map(|key| key.map(entry));
            return until_failure(entries, self.tag.span, |entries| self.over(frame, entries));
        }
        let keys: Vec<Value> = match (&collection, collection.as_struct()) {
            (_, Some(structure)) => structure.keys().into_iter().map(Value::from).collect(),
            (Value::Array(array), _) => {
                let filled = array
                    .steady_vec()?
                    .into_iter()
                    .zip(1_usize..)
                    .filter(|(element, _)| !element.is_null());
                filled.map(|(_, position)| position.to_string().into()).collect()
            }
            (Value::Query(query), _) => query.column_names().into_iter().map(Value::from).collect(),
            _ => return Err(collection.cannot_cast("collection")),
        };
        let row = if let Value::Query(query) = &collection { frame.current_row(query) } else { 0 };
        let entry = |key: Value| {
            let value = match (&collection, &key) {
                _ if !wants_values => Some(key.clone()),
                (Value::Array(array), position) => {
                    position.as_number().and_then(|position| array.get(position as usize - 1))
                }
                (Value::Query(query), Value::Text(name)) => query.read(name, None, row),
                _ => None,
            };
            (key, value.unwrap_or_default())
        };
        self.over(frame, keys.into_iter().map(entry))
    }
}
