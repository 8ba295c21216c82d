//! `cfloop`, and the loops over queries that it shares with `cfoutput` and `for`.

use std::ops::Range;

use super::{Definition, Target, body, tag};
use crate::interpreter::context::QueryLoop;
use crate::interpreter::flow::{Flow, turn};
use crate::interpreter::missing::missing_key;
use crate::interpreter::{Args, Frame, FromValue};
use crate::syntax::tree::Tag;
use crate::text::{Text, split_at_any};
use crate::value::{Array, Error, Query, Result, Value};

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
.targets(&["index", "item"])];

const FROM: usize = 2;
const TO: usize = 3;
const STEP: usize = 4;
const ARRAY: usize = 5;
const LIST: usize = 6;
const COLLECTION: usize = 7;
const DELIMITERS: usize = 8;
const TIMES: usize = 9;
const LABEL: usize = 10;

/// `cfloop` and `cfoutput` both end in these attributes.
#[derive(Clone, Copy)]
enum ForQuery {
    Query,
    Group,
    GroupCaseSensitive,
    StartRow,
    EndRow,
    MaxRows,
}

impl ForQuery {
    #[inline]
    fn of<T: FromValue>(self, args: &Args) -> Result<Option<T>> {
        args.get(args.signature.count() - (Self::MaxRows as usize + 1) + self as usize)
    }
}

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
        each.over(
            frame,
            positions.map_while(|position| Some((position.into(), array.get(position - 1)?))),
        )
    } else if has(LIST) {
        let (list, delimiters): (Text, Option<Text>) = (args.get(LIST)?, args.get(DELIMITERS)?);
        let delimiters = delimiters.as_deref().unwrap_or(",");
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
        query_loop(frame, tag, args, each.label)?.ok_or_else(invalid)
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

    /// Here one variable alone gets the key.
    fn over_collection(&self, frame: &mut Frame, collection: Value) -> Result<Flow> {
        let keys: Vec<Value> = match (&collection, collection.as_struct()) {
            (_, Some(structure)) => structure.keys().into_iter().map(Value::from).collect(),
            (Value::Array(array), _) => (1..=array.len()).map(Value::from).collect(),
            _ => return Err(collection.cannot_cast("collection")),
        };
        let wants_values = self.index.is_some() && self.item.is_some();
        let entry = |key: Value| {
            let value = match (&collection, collection.as_struct(), &key) {
                _ if !wants_values => Some(key.clone()),
                (_, Some(structure), Value::Text(key)) => structure.get(key),
                (Value::Array(array), _, Value::Number(position)) => {
                    array.get(position.get() as usize - 1)
                }
                _ => None,
            };
            (key, value.unwrap_or_default())
        };
        self.over(frame, keys.into_iter().map(entry))
    }
}

/// Loops over the tag's query, or over the current group of the enclosing one. `None` if there is neither.
pub(super) fn query_loop(
    frame: &mut Frame,
    tag: &Tag,
    args: &Args,
    label: Option<&str>,
) -> Result<Option<Flow>> {
    let (query, rows) = match (ForQuery::Query.of(args)?, frame.context.query_loops.last()) {
        (Some(named), _) => (find_query(frame, named)?, row_range(args)?),
        (None, Some(QueryLoop { query, row, group_end: Some(end) })) => (query.clone(), *row..*end),
        (None, _) => return Ok(None),
    };
    let group = match ForQuery::Group.of::<Text>(args)?.filter(|name| !name.is_empty()) {
        Some(name) => Some(Group {
            column: query.column(&name).ok_or_else(|| missing_key(&query.clone().into(), &name))?,
            case_sensitive: ForQuery::GroupCaseSensitive.of(args)? == Some(true),
        }),
        None => None,
    };
    frame.each_row(&query, rows, group, |frame, _| frame.block(body(tag)), label).map(Some)
}

fn find_query(frame: &mut Frame, named: Value) -> Result<Query> {
    let Value::Text(path) = &named else { return Query::from_value(&named) };
    Query::from_value(&frame.require_path(path)?)
}

fn row_range(args: &Args) -> Result<Range<usize>> {
    let count = |attribute: ForQuery| {
        Ok::<_, Error>(attribute.of::<i64>(args)?.and_then(|n| usize::try_from(n).ok()))
    };
    let start = count(ForQuery::StartRow)?.unwrap_or(1).max(1) - 1;
    let by_count = count(ForQuery::MaxRows)?.map_or(usize::MAX, |most| start.saturating_add(most));
    Ok(start..count(ForQuery::EndRow)?.unwrap_or(usize::MAX).min(by_count))
}

/// Rows that follow each other with one value in a column.
pub(in crate::interpreter) struct Group {
    column: Array,
    case_sensitive: bool,
}

impl Group {
    fn end(&self, rows: Range<usize>) -> Result<usize> {
        let text = |row| Query::cell(&self.column, row).to_text();
        let first = text(rows.start)?;
        let belongs = |row: &usize| {
            text(*row).is_ok_and(|other| {
                if self.case_sensitive { other == first } else { other.same_key(&first) }
            })
        };
        Ok(rows.start + rows.take_while(belongs).count())
    }
}

impl Frame<'_> {
    /// Runs `body` with the query at each of `rows`, or at the first row of each group.
    pub(in crate::interpreter) fn each_row(
        &mut self,
        query: &Query,
        rows: Range<usize>,
        group: Option<Group>,
        mut body: impl FnMut(&mut Self, usize) -> Result<Flow>,
        label: Option<&str>,
    ) -> Result<Flow> {
        let (mut row, end) = (rows.start, rows.end.min(query.row_count()));
        let own = self.context.query_loops.len();
        self.context.query_loops.push(QueryLoop { query: query.clone(), row, group_end: None });
        let plain_variables = self.plain_variables.take();
        let mut turns = || {
            while row < end {
                let group_end = group.as_ref().map(|group| group.end(row..end)).transpose()?;
                let cursor = &mut self.context.query_loops[own];
                (cursor.row, cursor.group_end) = (row, group_end);
                match body(self, row)? {
                    Flow::Next => {}
                    flow if let Some(flow) = self.flow_out_of_loop(flow, label) => return Ok(flow),
                    _ => {}
                }
                self.tick()?;
                row = group_end.unwrap_or(row + 1);
            }
            Ok(Flow::Next)
        };
        let flow = turns();
        self.plain_variables = plain_variables.filter(|_| self.scopes.is_none());
        self.context.query_loops.pop();
        flow
    }
}
