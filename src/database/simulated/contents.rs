//! A table's rows as text, for `race` to compare between schedules.

use rusqlite::types::Value;
use rusqlite::{Connection, Result};

use super::schema::{self, quote};

/// The rows, sorted. A key that the database generated is left out, since it tells only who came first.
pub fn rows(
    connection: &Connection,
    table: &str,
    generated: Option<&String>,
) -> Result<Vec<String>> {
    let mut query = connection.prepare(&format!("SELECT * FROM {}", quote(table)))?;
    let names = Vec::from_iter(query.column_names().map(String::from));
    let show_row = |cells: Vec<Value>| {
        let cells = names.iter().zip(cells).filter(|(name, _)| generated != Some(name));
        Vec::from_iter(cells.map(|(name, cell)| format!("{name} = {}", show(cell)))).join(", ")
    };
    let rows = query.query_map([], |row| schema::cells(row).map(show_row))?;
    let mut rows = rows.collect::<Result<Vec<_>>>()?;
    rows.sort();
    Ok(rows)
}

fn show(cell: Value) -> String {
    match cell {
        Value::Null => "null".into(),
        Value::Integer(integer) => integer.to_string(),
        Value::Real(number) => number.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::Blob(bytes) => hex::encode(bytes),
    }
}
