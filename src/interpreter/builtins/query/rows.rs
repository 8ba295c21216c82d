//! The rows of a query.

use super::{column, error, member, words};
use crate::concurrency::Held;
use crate::interpreter::builtins::array::{index_of, sliced};
use crate::interpreter::builtins::sorting::{self, Kind, Order};
use crate::interpreter::builtins::structure::values;
use crate::interpreter::builtins::{Builtin, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Query, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("queryRecordCount", &["query"], &[], |_, args| Ok(query(args)?.row_count().into()))
        .members(&[member("recordCount"), member("getRecordCount")]),
    builtin("queryIsEmpty", &["query"], &[], |_, args| Ok((query(args)?.row_count() == 0).into()))
        .members(&[member("isEmpty")]),
    builtin("queryCurrentRow", &["query"], &[], |frame, args| {
        Ok((frame.current_row(&query(args)?) + 1).into())
    })
    .members(&[member("currentRow")]),
    builtin("queryGetRow", &["query", "rowNumber|rowNum"], &[], row_data)
        .members(&[member("getRow")]),
    builtin("queryRowData", &["query", "rowNumber"], &["format|returnFormat"], row_data)
        .members(&[member("rowData")]),
    builtin("queryAddRow", &["query"], &["data|numberOrData|number"], |_, args| {
        add(&query(args)?, args.value(1)).map(Value::from)
    })
    .members(&[member("addRow").chained()]),
    builtin("querySetRow", &["query"], &["rowNumber|row", "rowData|data"], set_row)
        .members(&[member("setRow")]),
    builtin("queryDeleteRow", &["query"], &["row"], |frame, args| {
        let query = query(args)?;
        let row = given_or_last(args, 1, &query)?;
        let _turn = take_turn(frame, &query)?;
        existing(row, &query)?;
        query.columns().iter().for_each(|(_, column)| drop(column.remove(row)));
        Ok(true.into())
    })
    .members(&[member("deleteRow").chained()]),
    builtin("queryClear", &["query"], &[], |_, args| {
        keep(&query(args)?, &[]).map(|()| args.value(0).clone())
    })
    .members(&[member("clear")]),
    builtin("queryAppend", &["query1", "query2"], &[], |_, args| insert(args, usize::MAX))
        .members(&[member("append")]),
    builtin("queryPrepend", &["query1", "query2"], &[], |_, args| insert(args, 0))
        .members(&[member("prepend")]),
    builtin("queryInsertAt", &["query", "value", "index"], &[], |_, args| {
        insert(args, row_up_to(args, 2, query(args)?.row_count() + 1)?)
    })
    .members(&[member("insertAt")]),
    builtin("queryRowSwap", &["query", "source|sourceRow|src", DESTINATION], &[], swap)
        .members(&[member("rowSwap")]),
    builtin("queryReverse", &["query"], &[], |_, args| {
        let query = query(args)?;
        Ok(query.select((0..query.row_count()).rev()).into())
    })
    .members(&[member("reverse")]),
    builtin("querySlice", &["query", "offset"], &["length"], |_, args| {
        let query = query(args)?;
        Ok(query.select(sliced(args, query.row_count(), "query")?).into())
    })
    .members(&[member("slice")]),
    builtin("querySort", &["query", SORT_BY], &["direction|directions|dir"], sort)
        .members(&[member("sort").chained()]),
    builtin(
        "queryToStruct",
        &["query", "columnKey|column|columnName"],
        &["structType|type", "valueRowNumber|valueAsRowNumber"],
        to_struct,
    )
    .members(&[member("toStruct")]),
];

const DESTINATION: &str = "destination|destinationRow|dest|target";
const SORT_BY: &str = "columnNames|columnNameOrSortFunc|column_name|columnName|name|names|\
    column_names|sort|function|udf|sortFunction|sortFunc";

fn query(args: &Args) -> Result<Query> {
    args.get(0)
}

/// Lucee has deletions and sorts of a query wait for each other, though for nothing else.
fn take_turn<'a>(frame: &Frame<'a>, query: &Query) -> Result<Option<Held<'a>>> {
    let hold = || frame.hold_object("query", query.by_name(), frame.context.site);
    query.is_shared().then(hold).transpose()
}

/// The row that the argument at `index` numbers, or else the last.
pub(super) fn given_or_last(args: &Args, index: usize, query: &Query) -> Result<usize> {
    Ok(index_of(args.get::<Option<i64>>(index)?.unwrap_or_else(|| query.row_count() as i64)))
}

fn existing(row: usize, query: &Query) -> Result<()> {
    query.has_row(row).then_some(()).ok_or_else(|| Query::invalid_row(row.wrapping_add(1)))
}

fn row_up_to(args: &Args, index: usize, last: usize) -> Result<usize> {
    let number = args.get(index)?;
    let invalid = || args.invalid(index, format!("[{number}] must be between 1 and {last}"));
    Some(index_of(number)).filter(|&row| row < last).ok_or_else(invalid)
}

fn row_data(_: &mut Frame, args: &Args) -> Result<Value> {
    let query = query(args)?;
    let row = query.row(row_up_to(args, 1, query.row_count())?);
    match &*keyword(&args.get::<Text>(2)?) {
        "" | "struct" => Ok(row.into()),
        "array" => Ok(values(&row).into()),
        other => Err(args.invalid(2, format!("[{other}] is not one of [struct, array]"))),
    }
}

/// What a row, given as a struct or an array, has for the column of that index and name.
fn cell_of(row: &Value, index: usize, name: &Text) -> Option<Value> {
    match row {
        Value::Array(cells) => cells.get(index),
        other => other.as_struct()?.lookup(name, None),
    }
}

fn is_row(value: &Value) -> bool {
    matches!(value, Value::Array(_) | Value::Struct(_))
}

/// Adds a row, an array of rows or a number of empty rows, and returns the new row count.
pub(super) fn add(query: &Query, data: &Value) -> Result<usize> {
    match data {
        Value::Null => return query.add_rows(1),
        Value::Array(rows) if rows.iter().all(|row| is_row(&row)) => {
            rows.to_vec().iter().try_for_each(|row| add_filled_row(query, row))?;
        }
        Value::Struct(row) if row.is_empty() => {}
        Value::Struct(_) if query.is_shared() => {
            // Lucee picks the next row first, and adds one only if that is still missing.
            let row = query.row_count();
            if !query.has_row(row) {
                query.add_rows(1)?;
            }
            set_cells(query, row, data)?;
        }
        Value::Array(_) | Value::Struct(_) => add_filled_row(query, data)?,
        count => match count.to_number()? as isize {
            more @ 0.. => return query.add_rows(more as usize),
            less => keep(query, &Vec::from_iter(0..query.row_count().saturating_add_signed(less)))?,
        },
    }
    Ok(query.row_count())
}

fn add_filled_row(query: &Query, cells: &Value) -> Result<()> {
    if query.is_shared() {
        return set_cells(query, add_last_row(query)?, cells);
    }
    query.push_row(|index, name| cell_of(cells, index, name))
}

/// Adds an empty row, and then asks which is the last. By then that may be another task's.
fn add_last_row(query: &Query) -> Result<usize> {
    query.add_rows(1).map(|_| index_of(query.row_count() as i64))
}

/// Gives a new query its rows, which may also come as a struct of columns.
pub(super) fn fill(query: &Query, data: &Value) -> Result<()> {
    match data {
        Value::Null => Ok(()),
        Value::Struct(columns) if let Some(count) = longest_column(columns) => (0..count)
            .try_for_each(|row| query.push_row(|_, name| cell_of(&columns.get(name)?, row, name))),
        rows => add(query, rows).map(drop),
    }
}

/// The length of the longest array, if the struct holds nothing but arrays.
fn longest_column(columns: &Struct) -> Option<usize> {
    let longer = |longest: Option<usize>, (_, column)| match column {
        Value::Array(cells) => Some(longest.max(Some(cells.len()))),
        _ => None,
    };
    columns.entries().into_iter().try_fold(None, longer)?
}

fn set_row(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, number, cells): (Query, i64, Value) = args.unpack()?;
    if !is_row(&cells) {
        return Err(args.invalid(2, "a row must be a struct or an array"));
    }
    let row = if number < 1 { add_last_row(&query)? } else { index_of(number) };
    existing(row, &query)?;
    set_cells(&query, row, &cells).map(|()| true.into())
}

fn set_cells(query: &Query, row: usize, cells: &Value) -> Result<()> {
    query.columns().iter().enumerate().try_for_each(|(index, (name, column))| {
        cell_of(cells, index, name).map_or(Ok(()), |cell| query.set_cell(column, row, cell))
    })
}

/// Leaves the query with these rows, in this order.
fn keep(query: &Query, rows: &[usize]) -> Result<()> {
    query.columns().iter().try_for_each(|(_, column)| {
        column.replace(rows.iter().map(|&row| column.get(row).unwrap_or_default()).collect())
    })
}

/// Puts the second argument, a query or one row, before row `at` or else at the end.
fn insert(args: &Args, at: usize) -> Result<Value> {
    let (query, rows) = (query(args)?, args.value(1));
    let columns = query.columns();
    let (width, added): (usize, Option<Vec<Vec<Value>>>) = match rows {
        Value::Query(rows) => {
            let cells = columns.iter().map(|(name, _)| Some(rows.column(name)?.to_vec()));
            (rows.by_name().len(), cells.collect())
        }
        row => {
            let width = match row {
                Value::Array(cells) => cells.len(),
                _ => args.get::<Struct>(1)?.len(),
            };
            let names = columns.iter().enumerate();
            (
                width,
                names.map(|(index, (name, _))| Some(vec![cell_of(row, index, name)?])).collect(),
            )
        }
    };
    let added = added.filter(|_| width == columns.len()).ok_or_else(|| {
        let names = Vec::from_iter(columns.iter().map(|(name, _)| name.as_str())).join(", ");
        Error::application(format!("the new rows must have exactly the columns [{names}]"))
    })?;
    if !query.is_shared() {
        for ((_, column), cells) in columns.iter().zip(added) {
            column.splice(at, 0, cells)?;
        }
        return Ok(query.into());
    }
    // Lucee counts the rows, adds empty ones, and then moves and fills them by that count.
    let (count, more) = (query.row_count(), added.first().map_or(0, Vec::len));
    query.add_rows(more)?;
    for ((_, column), cells) in columns.iter().zip(added) {
        for row in (at..count).rev() {
            query.set_cell(column, row + more, column.get(row).unwrap_or_default())?;
        }
        (at.min(count)..)
            .zip(cells)
            .try_for_each(|(row, cell)| query.set_cell(column, row, cell))?;
    }
    Ok(query.into())
}

fn swap(_: &mut Frame, args: &Args) -> Result<Value> {
    let query = query(args)?;
    let (a, b) = (row_up_to(args, 1, query.row_count())?, row_up_to(args, 2, query.row_count())?);
    for (_, column) in query.columns() {
        let [first, second] = [a, b].map(|row| column.get(row).unwrap_or_default());
        query.set_cell(&column, a, second)?;
        query.set_cell(&column, b, first)?;
    }
    Ok(query.into())
}

fn sort(frame: &mut Frame, args: &Args) -> Result<Value> {
    let query = query(args)?;
    let _turn;
    let rows = match args.value(1) {
        Value::Function(compare) => {
            let rows = Vec::from_iter((0..query.row_count()).map(|row| query.row(row).into()));
            sorting::by_callback(frame, &rows, compare)?
        }
        _ => {
            _turn = take_turn(frame, &query)?;
            by_columns(&query, &words(args, 1)?, &words(args, 2)?)?
        }
    };
    keep(&query, &rows).map(|()| true.into())
}

fn by_columns(query: &Query, names: &[Text], directions: &[Text]) -> Result<Vec<usize>> {
    if !directions.is_empty() && directions.len() != names.len() {
        return Err(error("column names and directions has not the same count"));
    }
    let mut rows = Vec::from_iter(0..query.row_count());
    for (index, name) in names.iter().enumerate().rev() {
        let descending = match &*keyword(directions.get(index).map_or("asc", Text::as_str)) {
            "asc" => false,
            "desc" => true,
            other => {
                let why = r#"argument direction of function querySort must be "asc" or "desc""#;
                return Err(error(format!(r#"{why}, now "{other}""#)));
            }
        };
        let (kind, keys) = sort_keys(query, name, rows.len())?;
        rows = Order { kind, descending }.rearrange(&keys, rows)?;
    }
    Ok(rows)
}

/// A column sorts as text if it is declared as text or holds some, and empty cells come first. Text
/// in one that was made without a type is read as numbers or dates, if every cell is one.
fn sort_keys(query: &Query, name: &Text, count: usize) -> Result<(Kind, Vec<Value>)> {
    let column: Array = column(query, name)?;
    let cells = Vec::from_iter((0..count).map(|row| Query::cell(&column, row)));
    let declared = query.types().get(name).map(|kind| kind.to_text()).transpose()?;
    let is_dated = |cell: &Value| !cell.is_numeric() && cell.as_date().is_some();
    let reads_text = declared.as_ref().is_some_and(|kind| {
        !kind.is_empty() || cells.iter().all(Value::is_numeric) || cells.iter().all(is_dated)
    });
    let number = |cell: &Value| match (cell, &declared) {
        (_, Some(kind)) if kind.contains("CHAR") || kind.contains("CLOB") => None,
        (Value::Text(text), _) if text.is_empty() => Some(f64::NEG_INFINITY.into()),
        (Value::Text(_), _) if !reads_text => None,
        _ => cell.as_number().map(Value::from),
    };
    let numbers: Option<Vec<Value>> = cells.iter().map(number).collect();
    Ok(numbers.map_or((Kind::Text, cells), |numbers| (Kind::Numeric, numbers)))
}

fn to_struct(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name, _, numbered): (Query, Text, Text, bool) = args.unpack()?;
    let (keys, by_key) = (column(&query, &name)?, Struct::new().into_ordered());
    for row in 0..query.row_count() {
        let value: Value = if numbered { (row + 1).into() } else { query.row(row).into() };
        by_key.set(&Query::cell(&keys, row).to_text()?, value)?;
    }
    Ok(by_key.into())
}
