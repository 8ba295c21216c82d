//! What a transaction has done, as rows that can be taken out of the database and put back.
//!
//! Running its statements again would not do: they could match rows that others have committed
//! since, or draw other keys.

use std::collections::BTreeSet;
use std::sync::Arc;

use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Result, params_from_iter};

use super::schema::{self, quote};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId {
    pub table: Arc<str>,
    pub id: i64,
}

#[derive(Clone, Default)]
pub struct Changes(Vec<Change>);

#[derive(Clone)]
struct Change {
    row: RowId,
    /// Whether the row is a committed one, as opposed to one that the transaction inserted.
    existed: bool,
    /// `None` if it is deleted.
    cells: Option<Vec<Value>>,
}

/// The rows that differ from the committed ones while a transaction is in the database.
#[derive(Default)]
pub struct Touched {
    /// Committed rows, which it holds the locks on.
    pub old: BTreeSet<RowId>,
    pub new: BTreeSet<RowId>,
}

impl Changes {
    pub fn read(connection: &Connection, touched: &Touched) -> Result<Self> {
        let old = touched.old.iter().map(|row| (row, true));
        let rows = old.chain(touched.new.iter().map(|row| (row, false)));
        let change = |(row, existed): (&RowId, bool)| {
            let columns = schema::columns(connection, &row.table)?.join(",");
            let sql = format!("SELECT {columns} FROM {} WHERE _rowid_ = ?", quote(&row.table));
            let cells =
                connection.prepare_cached(&sql)?.query_row([row.id], schema::cells).optional()?;
            Ok(Change { row: row.clone(), existed, cells })
        };
        rows.map(change).collect::<Result<_>>().map(Self)
    }

    pub fn touches(&self, table: &str) -> bool {
        self.0.iter().any(|change| *change.row.table == *table)
    }

    /// Puts the rows in as they are: what triggers and foreign keys did is among them already.
    pub fn apply(&self, connection: &Connection) -> Result<Touched> {
        if self.0.is_empty() {
            return Ok(Touched::default());
        }
        let keys_were_on = connection.db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY)?;
        let switch = |keys, triggers| {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, keys)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, triggers)
        };
        switch(false, false)?;
        let touched = self.write(connection);
        switch(keys_were_on, true)?;
        touched
    }

    fn write(&self, connection: &Connection) -> Result<Touched> {
        let mut touched = Touched::default();
        // All go out first, so that two rows that swapped a unique value do not clash halfway.
        for Change { row, .. } in self.0.iter().filter(|change| change.existed) {
            let sql = format!("DELETE FROM {} WHERE _rowid_ = ?", quote(&row.table));
            connection.prepare_cached(&sql)?.execute([row.id])?;
            touched.old.insert(row.clone());
        }
        for Change { row, existed, cells } in &self.0 {
            let Some(cells) = cells else { continue };
            let columns = schema::columns(connection, &row.table)?.join(",");
            let marks = ",?".repeat(cells.len());
            let sql =
                format!("INSERT INTO {} (_rowid_,{columns}) VALUES (?{marks})", quote(&row.table));
            // A key that pages can see is among the cells. A hidden one may have been taken since.
            let id = match schema::row_key(connection, &row.table)? {
                None if !existed => Value::Null,
                _ => Value::Integer(row.id),
            };
            connection
                .prepare_cached(&sql)?
                .execute(params_from_iter([&id].into_iter().chain(cells)))?;
            if !existed {
                touched.new.insert(RowId { id: connection.last_insert_rowid(), ..row.clone() });
            }
        }
        Ok(touched)
    }
}
