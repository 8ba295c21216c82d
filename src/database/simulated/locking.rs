//! The rows that a statement must lock, though SQLite will not report them as it runs.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params_from_iter};

use super::changes::RowId;
use super::footprint::Footprint;
use super::schema::{self, quote};
use crate::database::tokens::{Token, tokens};
use crate::database::{Engine, Statement};

/// The rows to lock. If they are more than a real database would lock, the reason comes with them.
pub fn foresee(
    connection: &Connection,
    statement: &Statement,
    footprint: &Footprint,
) -> Result<(BTreeSet<RowId>, Option<&'static str>)> {
    if footprint.changes_schema {
        return Ok(Default::default());
    }
    let tokens = tokens(&statement.text, Engine::Sqlite);
    let replaces = tokens.windows(2).any(|pair| pair[0].is("replace") && !pair[1].is("("));
    let (tables, coarse) = if statement.sql.for_update {
        if let Some(rows) = selected(connection, statement, footprint, &tokens) {
            return Ok((rows, None));
        }
        (
            Vec::from_iter(&footprint.read),
            Some("a FOR UPDATE with a join or a sum locked whole tables"),
        )
    } else if replaces {
        (footprint.written().collect(), Some("a REPLACE locked a whole table"))
    } else if renumbers(connection, footprint)? {
        (
            Vec::from_iter(&footprint.changed),
            Some("an UPDATE of a primary key locked a whole table"),
        )
    } else if tokens[0].is("delete") && !tokens.iter().any(|token| token.is("where")) {
        (Vec::from_iter(&footprint.deleted), None)
    } else {
        (vec![], None)
    };
    let mut rows = BTreeSet::new();
    for table in tables {
        rows.extend(all_rows(connection, table));
    }
    Ok((rows, coarse))
}

/// The rows of a plain `SELECT` from one table.
fn selected(
    connection: &Connection,
    statement: &Statement,
    footprint: &Footprint,
    tokens: &[Token],
) -> Option<BTreeSet<RowId>> {
    let table = footprint.read.first().filter(|_| footprint.read.len() == 1)?;
    let merges =
        ["distinct", "group", "union", "join", "count", "sum", "min", "max", "avg", "total"];
    if !tokens[0].is("select") || tokens.iter().any(|token| token.is_any(&merges)) {
        return None;
    }
    // At the end of the list, so that `ORDER BY 1` keeps its meaning.
    let from = tokens.iter().find(|token| token.is("from"))?.start;
    let sql = format!("{}, _rowid_ {}", &statement.text[..from], &statement.text[from..]);
    let mut query = connection.prepare(&sql).ok()?;
    let last = query.column_count() - 1;
    let ids = query.query_map(params_from_iter(&statement.parameters), |row| row.get(last)).ok()?;
    ids.map(|id| Some(RowId { table: table.as_str().into(), id: id.ok()? })).collect()
}

/// Nothing for a view, whose tables are in the footprint too.
fn all_rows(connection: &Connection, table: &str) -> Vec<RowId> {
    let ids = connection
        .prepare(&format!("SELECT _rowid_ FROM {}", quote(table)))
        .and_then(|mut query| query.query_map([], |row| row.get(0))?.collect::<Result<Vec<i64>>>());
    ids.unwrap_or_default().into_iter().map(|id| RowId { table: table.into(), id }).collect()
}

/// Whether the statement gives a row another id. SQLite then reports only the new one.
fn renumbers(connection: &Connection, footprint: &Footprint) -> Result<bool> {
    for (table, column) in &footprint.assigned {
        if column == "ROWID"
            || schema::row_key(connection, table)?.is_some_and(|key| key == *column)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
