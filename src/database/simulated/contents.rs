//! A table's rows, for `race` to compare between schedules.

pub use rusqlite::types::Value as Cell;
use rusqlite::{Connection, Result};

use super::schema::{self, quote};

/// The columns' names, and the rows.
pub type Contents = (Vec<String>, Vec<Vec<Cell>>);

/// A key that the database generated is left out, since it tells only who came first.
pub fn read(connection: &Connection, table: &str, generated: Option<&String>) -> Result<Contents> {
    let mut query = connection.prepare_cached(&format!("SELECT * FROM {}", quote(table)))?;
    let mut rows = query.query_map([], schema::cells)?.collect::<Result<Vec<_>>>()?;
    let mut names = Vec::from_iter(query.column_names().map(String::from));
    if let Some(key) = names.iter().position(|name| Some(name) == generated) {
        names.remove(key);
        rows.iter_mut().for_each(|row| drop(row.remove(key)));
    }
    Ok((names, rows))
}
