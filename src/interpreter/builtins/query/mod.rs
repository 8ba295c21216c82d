//! Queries in memory: making them, and their columns.

pub(super) mod rows;

use super::Evaluation::Column;
use super::array::join;
use super::{Builtin, Member, Receiver, builtin, keyword};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Query, Result, Struct, Value};

const COLUMN: &str = "column|columnName|column_name";
const QUERY_COLUMN: &[&str] = &["queryColumn|query_column"];

const fn member(name: &'static str) -> Member {
    Receiver::Query.member(name)
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("query", &[], &[], from_columns).open(),
    builtin(
        "queryNew",
        &["columnNames|names|columns|columnList"],
        &["columnTypes|types|columnTypeList", "data"],
        new,
    ),
    builtin(
        "queryAddColumn",
        &["query", COLUMN],
        &["datatype|datatype_or_array", "array"],
        add_column,
    )
    .members(&[member("addColumn").chained()]),
    builtin("queryDeleteColumn", &["query", COLUMN], &[], delete_column)
        .members(&[member("deleteColumn").chained()]),
    builtin("queryRenameColumn", &["query", COLUMN, "newColumnName"], &[], rename_column)
        .members(&[member("renameColumn")]),
    builtin("queryColumnArray", &["query"], &[], |_, args| names(args).map(Value::from))
        .members(&[member("columnArray"), member("getColumnNames")]),
    builtin("queryColumnList", &["query"], &["delimiter"], |_, args| {
        join(&names(args)?, args.get(1)?, "")
    })
    .members(&[member("columnList")]),
    builtin("queryColumnCount", &["query"], &[], |_, args| Ok(names(args)?.len().into()))
        .members(&[member("columnCount"), member("getColumnCount")]),
    builtin("queryColumnExists", &["query", COLUMN], &[], has_column)
        .members(&[member("columnExists")]),
    builtin("queryKeyExists", &["query", COLUMN], &[], has_column).members(&[member("keyExists")]),
    builtin("queryColumnData", &["query", COLUMN], &["closure|function|callback|udf"], column_data)
        .members(&[member("columnData")]),
    builtin("queryGetCell", &["query", COLUMN], &["row|row_number"], |_, args| {
        let (query, name): (Query, Text) = args.unpack()?;
        Ok(Query::cell(&column(&query, &name)?, rows::given_or_last(args, 2, &query)?))
    })
    .members(&[member("getCell")]),
    builtin("querySetCell", &["query", COLUMN, "value"], &["row|row_number|number"], set_cell)
        .members(&[member("setCell").chained()]),
    builtin("valueList", QUERY_COLUMN, &["delimiter|delimiters"], |frame, args| {
        join(&given_column(frame, args)?, args.get(1)?, "")
    })
    .first_argument(Column),
    builtin("quotedValueList", QUERY_COLUMN, &["delimiter|delimiters"], |frame, args| {
        let cells = cells(&given_column(frame, args)?).to_vec().into_iter();
        let items = cells.map(|cell| Ok(Value::from(&*frame.quotable(&cell.to_text()?, "'"))));
        join(&items.collect::<Result<_>>()?, args.get(1)?, "'")
    })
    .first_argument(Column),
    builtin("valueArray", QUERY_COLUMN, &[COLUMN], |frame, args| {
        let column = match args.value(0) {
            Value::Query(query) => column(query, &args.get(1)?)?,
            _ => given_column(frame, args)?,
        };
        Ok(cells(&column).into())
    })
    .members(&[member("valueArray")])
    .first_argument(Column),
];

fn error(message: impl Into<String>) -> Error {
    Error::new("database", message)
}

pub(super) fn column(query: &Query, name: &Text) -> Result<Array> {
    query.column(name).ok_or_else(|| {
        let names = query.column_names();
        let all = Vec::from_iter(names.iter().map(|name| name.to_uppercase())).join(", ");
        error(format!("Column [{name}] not found in query, Columns are [{all}]"))
            .suggest(name, names)
    })
}

/// A copy of a column, as CFML reads it.
pub(super) fn cells(column: &Array) -> Array {
    (0..column.len()).map(|row| Query::cell(column, row)).collect()
}

fn names(args: &Args) -> Result<Array> {
    Ok(Array::from_iter(args.get::<Query>(0)?.column_names()))
}

/// As on Lucee, `recordCount` and its kin count too.
pub(super) fn has_column(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name): (Query, Text) = args.unpack()?;
    Ok(frame.query_member(&query, &name, None).is_some().into())
}

/// The first argument: `query.column`, or a string that says that.
fn given_column(frame: &mut Frame, args: &Args) -> Result<Array> {
    match args.value(0) {
        Value::Array(column) => Ok(column.clone()),
        Value::Text(path)
            if let Some((owner, name)) = path.rsplit_once('.')
                && let Some(Value::Query(query)) = frame.find_path(owner)? =>
        {
            column(&query, &name.into())
        }
        other => Err(args.invalid(0, other.cannot_cast("query column").message.as_str())),
    }
}

fn from_columns(_: &mut Frame, args: &Args) -> Result<Value> {
    if !args.values.is_empty() {
        return Err(error("invalid argument for function query, only named arguments are allowed"));
    }
    let query = Query::new([]);
    for (index, (name, column)) in args.others.iter().enumerate() {
        let Value::Array(column) = column else {
            return Err(error(
                "invalid argument for function query, only array as value are allowed",
            ));
        };
        if index > 0 && column.len() != query.row_count() {
            return Err(error("invalid parameter for query, all columns must have the same size"));
        }
        put_column(&query, name, None, column.to_vec())?;
    }
    Ok(query.into())
}

/// The words of a list, or of an array.
fn words(args: &Args, index: usize) -> Result<Vec<Text>> {
    let trimmed = |word: &str| Text::from(word.trim());
    match args.value(index) {
        Value::Array(words) => words.iter().map(|word| Ok(trimmed(&word.to_text()?))).collect(),
        _ => Ok(match args.get::<Text>(index)?.trim_matches([',', ' ']) {
            "" => Vec::new(),
            list => list.split(',').map(trimmed).collect(),
        }),
    }
}

fn new(_: &mut Frame, args: &Args) -> Result<Value> {
    let query = Query::new([]);
    if let Value::Array(rows) = args.value(0)
        && let Some(Value::Struct(_)) = rows.get(0)
    {
        for key in rows.iter().flat_map(|row| row.as_struct().map(Struct::keys)).flatten() {
            if !query.by_name().contains(&key) {
                put_column(&query, &key, None, Vec::new())?;
            }
        }
        return rows::add(&query, args.value(0)).map(|_| query.into());
    }
    let (names, types) = (words(args, 0)?, words(args, 1)?);
    if !types.is_empty() && types.len() != names.len() {
        return Err(error("columns and types has not the same count"));
    }
    for (index, name) in names.iter().enumerate() {
        if query.by_name().contains(name) {
            let why = "invalid parameter for query, ambiguous/duplicate column name";
            return Err(error(format!("{why} [{name}]")));
        }
        put_column(&query, name, types.get(index), Vec::new())?;
    }
    rows::fill(&query, args.value(2)).map(|()| query.into())
}

/// The name of a column's type as SQL has it.
fn sql_type(name: &str) -> Result<Text> {
    const TYPES: &str = "array bigint binary bit blob boolean char clob date decimal distinct double \
        float integer longnvarchar longvarbinary longvarchar nchar nclob null numeric nvarchar \
        object other real ref smallint sqlxml struct time timestamp tinyint varbinary varchar";
    let word = keyword(name);
    let sql = match word.trim_start_matches("cf_").trim_start_matches("sql_") {
        "string" | "text" | "idstamp" | "uuid" | "guid" => "varchar",
        "int" => "integer",
        "number" => "numeric",
        "bool" => "boolean",
        "datetime" => "timestamp",
        "money" | "money4" => "double",
        known if TYPES.split(' ').any(|name| name == known) => known,
        _ => return Err(error(format!("invalid CF SQL Type [{}]", name.to_uppercase()))),
    };
    Ok(sql.to_uppercase().into())
}

/// What `getMetadata` says of each column. One without a type has that of its first cell.
pub(super) fn metadata(query: &Query) -> Array {
    let describe = |(name, column): (Text, Array)| {
        let guessed = match column.get(0) {
            Some(Value::Number(_)) => "DOUBLE",
            Some(Value::Text(_)) => "VARCHAR",
            Some(Value::Bool(_)) => "BOOLEAN",
            Some(Value::Date(_) | Value::Timespan(_)) => "TIMESTAMP",
            _ => "OBJECT",
        };
        let is_named = |kind: &Value| kind.as_text().is_some_and(|name| !name.is_empty());
        let kind = query.types().get(&name).filter(is_named).unwrap_or_else(|| guessed.into());
        Struct::from([("typeName", kind), ("isCaseSensitive", false.into()), ("name", name.into())])
    };
    query.columns().into_iter().map(describe).collect()
}

fn put_column(query: &Query, name: &Text, kind: Option<&Text>, cells: Vec<Value>) -> Result<()> {
    query.types().set(name, kind.map_or(Ok(Text::default()), |kind| sql_type(kind))?)?;
    query.by_name().set(name, Array::from(cells))
}

fn check_unused(query: &Query, name: &Text) -> Result<()> {
    let taken = query.by_name().contains(name);
    if taken { Err(error(format!("Column name [{name}] already exists"))) } else { Ok(()) }
}

fn add_column(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name): (Query, Text) = args.unpack()?;
    check_unused(&query, &name)?;
    let (kind, cells) = match args.value(2) {
        Value::Array(cells) => (None, Some(cells.clone())),
        _ => (args.get::<Option<Text>>(2)?, args.get(3)?),
    };
    let cells = cells.unwrap_or_default().to_vec();
    let row_count = cells.len().max(query.row_count());
    put_column(&query, &name, kind.as_ref().filter(|kind| !kind.is_empty()), cells)?;
    query.columns().iter().try_for_each(|(_, column)| column.grow(row_count))?;
    Ok(query.by_name().len().into())
}

fn delete_column(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name): (Query, Text) = args.unpack()?;
    let missing = || error(format!("Cannot remove column [{name}], it doesn't exist"));
    let removed = query.column(&name).ok_or_else(missing)?;
    query.by_name().remove(&name)?;
    query.types().remove(&name)?;
    Ok(cells(&removed).into())
}

fn rename_column(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, old, new): (Query, Text, Text) = args.unpack()?;
    column(&query, &old)?;
    if !old.same_key(&new) {
        check_unused(&query, &new)?;
    }
    // Every key is stored anew, so that the column keeps its place.
    for table in [query.by_name(), query.types()] {
        for (name, value) in table.entries() {
            table.remove(&name)?;
            table.set(if name.same_key(&old) { &new } else { &name }, value)?;
        }
    }
    Ok(Value::Null)
}

/// A cell as its column's SQL type has it, or else as it is.
fn typed(cell: Value, kind: &str) -> Value {
    let converted = match kind {
        _ if matches!(&cell, Value::Text(text) if text.is_empty()) => None,
        "BIGINT" | "DECIMAL" | "DOUBLE" | "FLOAT" | "INTEGER" | "NUMERIC" | "REAL" | "SMALLINT"
        | "TINYINT" => cell.as_number().map(Value::from),
        "BIT" | "BOOLEAN" => cell.as_bool().map(Value::from),
        "DATE" | "TIME" | "TIMESTAMP" => cell.as_date().map(Value::from),
        _ if kind.ends_with("CHAR") => cell.to_text().ok().map(Value::from),
        _ => None,
    };
    converted.unwrap_or(cell)
}

fn column_data(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name, convert): (Query, Text, _) = args.unpack()?;
    let kind = query.types().get(&name).unwrap_or_default().to_text()?;
    let cells: Array =
        cells(&column(&query, &name)?).iter().map(|cell| typed(cell, &kind)).collect();
    let Some(convert) = convert else { return Ok(cells.into()) };
    cells
        .iter()
        .map(|cell| frame.call(&convert, &[cell]))
        .collect::<Result<Array>>()
        .map(Value::from)
}

fn set_cell(_: &mut Frame, args: &Args) -> Result<Value> {
    let (query, name, value): (Query, Text, Value) = args.unpack()?;
    let column = query.column(&name).or_else(|| query.column(&name.trim().into()));
    let column = column.ok_or_else(|| error(format!("Column [{name}] does not exist")))?;
    let row = rows::given_or_last(args, 3, &query)?;
    query.set_cell(&column, row, value).map(|()| true.into())
}
