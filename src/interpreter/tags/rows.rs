//! The loops over a query's rows that `cfloop`, `cfoutput` and `for` share.

use std::ops::Range;

use super::{Target, body};
use crate::interpreter::context::Looper;
use crate::interpreter::flow::Flow;
use crate::interpreter::missing::{missing_key, no_variable};
use crate::interpreter::{Args, Frame, FromValue};
use crate::syntax::tree::Tag;
use crate::text::Text;
use crate::value::{Array, Error, Query, Result, Value};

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
    fn index(self, args: &Args) -> usize {
        args.signature.count() - (Self::MaxRows as usize + 1) + self as usize
    }

    #[inline]
    fn of<T: FromValue>(self, args: &Args) -> Result<Option<T>> {
        args.get(self.index(args))
    }
}

/// Loops over the tag's query, or over the rows that the enclosing tag of its name has yet to
/// pass, up to the end of its group. `None` if there is neither.
pub(super) fn query_loop(
    frame: &mut Frame,
    tag: &Tag,
    looper: Looper,
    args: &Args,
    label: Option<&str>,
) -> Result<Option<Flow>> {
    let mut loops = frame.context.query_loops.iter().rev();
    let named: Option<Value> = ForQuery::Query.of(args)?;
    let is_inner = named.is_none();
    let (query, rows) = match named {
        Some(named) => {
            let query = find_query(frame, tag, args, named)?;
            let rows = row_range(args, query.row_count())?;
            (query, rows)
        }
        None if tag.in_query_tag
            && let Some(outer) = loops.find(|each| each.looper == Some(looper)) =>
        {
            (outer.query.clone(), outer.row..outer.end)
        }
        None => return Ok(None),
    };
    let group = match ForQuery::Group.of::<Text>(args)?.filter(|name| !name.is_empty()) {
        Some(name) if query.row_count() > 0 => Some(Group {
            column: query.column(&name).ok_or_else(|| missing_key(&query.clone().into(), &name))?,
            // Lucee's default differs between the tag with the query and those inside it.
            case_sensitive: ForQuery::GroupCaseSensitive.of(args)?.unwrap_or(is_inner),
            // The last group is whole, even past `maxRows`.
            limit: if is_inner { rows.end } else { usize::MAX },
        }),
        _ => None,
    };
    let turn = |frame: &mut Frame, _| frame.block(body(tag));
    frame.each_row(&query, Some(looper), rows, group, turn, label).map(Some)
}

fn find_query(frame: &mut Frame, tag: &Tag, args: &Args, named: Value) -> Result<Query> {
    let Value::Text(path) = &named else { return Query::from_value(&named) };
    let target = Target::of(tag, args, ForQuery::Query.index(args))?;
    let found = target.map_or(Ok(None), |target| target.find(frame))?;
    Query::from_value(&found.ok_or_else(|| no_variable(path))?)
}

fn row_range(args: &Args, count: usize) -> Result<Range<usize>> {
    let number = |attribute: ForQuery| {
        Ok::<_, Error>(attribute.of::<i64>(args)?.map(|given| given.max(0) as usize))
    };
    let start = number(ForQuery::StartRow)?.unwrap_or(1).max(1) - 1;
    let by_count = number(ForQuery::MaxRows)?.map_or(count, |most| start.saturating_add(most));
    Ok(start..number(ForQuery::EndRow)?.unwrap_or(count).min(by_count).min(count))
}

/// Rows that follow each other with one value in a column.
pub(in crate::interpreter) struct Group {
    column: Array,
    /// Otherwise the cells are compared as `==` does.
    case_sensitive: bool,
    /// No group reaches past this row.
    limit: usize,
}

impl Group {
    fn end(&self, start: usize) -> Result<usize> {
        let (first, limit) = (Query::cell(&self.column, start), self.limit.min(self.column.len()));
        for row in start + 1..limit {
            let other = Query::cell(&self.column, row);
            let belongs = match self.case_sensitive {
                true => first.to_text()? == other.to_text()?,
                false => first.equals(&other)?,
            };
            if !belongs {
                return Ok(row);
            }
        }
        Ok(limit.max(start + 1))
    }
}

impl Frame<'_> {
    /// Runs `body` with the query at each of `rows` that it still has, or at the first row of each
    /// group.
    pub(in crate::interpreter) fn each_row(
        &mut self,
        query: &Query,
        looper: Option<Looper>,
        Range { start: mut row, end }: Range<usize>,
        group: Option<Group>,
        mut body: impl FnMut(&mut Self, usize) -> Result<Flow>,
        label: Option<&str>,
    ) -> Result<Flow> {
        let (own, row_count) = (self.context.query_loops.len(), query.row_counter());
        self.context.enter_query(query, looper, row..end);
        let plain_variables = self.plain_variables;
        self.plain_variables = plain_variables.filter(|_| self.context.queries_in_scope == 0);
        let mut turns = || {
            while row < end && row < row_count() {
                let group_end = group.as_ref().map(|group| group.end(row)).transpose()?;
                let cursor = &mut self.context.query_loops[own];
                (cursor.row, cursor.end) = (row, group_end.unwrap_or(end));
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
        self.context.leave_query();
        flow
    }
}
