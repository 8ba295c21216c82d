//! The shapes that a query takes in JSON.

use crate::literal;
use crate::text::Text;
use crate::value::{Array, Query, Result, Struct, Value};

#[derive(Clone, Copy)]
pub enum Layout {
    /// `{"COLUMNS": […], "DATA": [[…], …]}`
    Rows,
    /// `{"ROWCOUNT": n, "COLUMNS": […], "DATA": {"NAME": […], …}}`
    Columns,
    /// `[{"name": …}, …]`
    Structs,
}

pub fn flatten(query: &Query, layout: Layout) -> Value {
    let (columns, rows) = (query.columns(), 0..query.row_count());
    let names = Value::from(Array::from_iter(columns.iter().map(|(name, _)| name)));
    match layout {
        Layout::Structs => Array::from_iter(rows.map(|row| query.row(row))).into(),
        Layout::Rows => {
            let row = |row| Array::from_iter(columns.iter().map(|(_, all)| Query::cell(all, row)));
            let data = Array::from_iter(rows.map(row));
            Struct::from([("COLUMNS", names), ("DATA", data.into())]).into()
        }
        Layout::Columns => {
            let cells = |all| Array::from_iter(rows.clone().map(|row| Query::cell(all, row)));
            let data = columns.iter().map(|(name, all)| (name.to_uppercase(), cells(all).into()));
            let data = Struct::from_iter(data).into();
            Struct::from([("ROWCOUNT", rows.len().into()), ("COLUMNS", names), ("DATA", data)])
                .into()
        }
    }
}

/// Turns each struct that has a query's shape into one. The value is fresh from the parser, so it
/// has no cycle and is within the depth limit.
pub fn restore(value: Value) -> Result<Value> {
    match &value {
        Value::Array(array) => {
            array.replace(array.iter().map(restore).collect::<Result<_>>()?)?;
        }
        Value::Struct(keys) => {
            for (key, part) in keys.entries() {
                keys.set(&key, restore(part)?)?;
            }
            return Ok(as_query(keys).map_or(value, Value::from));
        }
        _ => {}
    }
    Ok(value)
}

fn as_query(keys: &Struct) -> Option<Query> {
    let elements = |value: Value| match value {
        Value::Array(array) => Some(array.to_vec()),
        _ => None,
    };
    let names = elements(keys.get(literal!("columns"))?)?;
    let names: Vec<Text> = names.iter().map(|name| name.to_text().ok()).collect::<Option<_>>()?;
    let is_counted = keys.contains(literal!("rowCount")) || keys.contains(literal!("recordCount"));
    let columns: Vec<Vec<Value>> = match keys.get(literal!("data"))? {
        Value::Struct(data) if is_counted && keys.len() == 3 && data.len() == names.len() => {
            names.iter().map(|name| elements(data.get(name)?)).collect::<Option<_>>()?
        }
        Value::Array(rows) if keys.len() == 2 => {
            let mut columns = vec![Vec::new(); names.len()];
            for row in rows.iter() {
                let cells = elements(row).filter(|cells| cells.len() == names.len())?;
                columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
            }
            columns
        }
        _ => return None,
    };
    let is_even = columns.iter().all(|column| column.len() == columns[0].len());
    is_even.then(|| Query::new(names.into_iter().zip(columns.into_iter().map(Array::from))))
}
