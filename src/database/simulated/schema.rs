//! What the model needs to know of tables, and the one change that it makes to them.

use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use crate::database::Engine;
use crate::database::tokens::{Token, tokens};

pub fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn cells(row: &Row) -> Result<Vec<Value>> {
    (0..row.as_ref().column_count()).map(|index| row.get(index)).collect()
}

pub fn tables(connection: &Connection) -> Result<Vec<String>> {
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
    connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

/// The quoted names of the columns that are stored, and not computed.
pub fn columns(connection: &Connection, table: &str) -> Result<Vec<String>> {
    let mut query = connection.prepare_cached("SELECT name FROM pragma_table_info(?)")?;
    query.query_map([table], |row| Ok(quote(row.get_ref(0)?.as_str()?)))?.collect()
}

/// The column that is another name for the row's id, if there is one.
pub fn row_key(connection: &Connection, table: &str) -> Result<Option<String>> {
    let sql = "SELECT name FROM pragma_table_info(?1) WHERE pk
        AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')";
    connection.prepare_cached(sql)?.query_row([table], |row| row.get(0)).optional()
}

/// Whether SQLite reports each changed row of this table, by an id.
pub fn is_ordinary(connection: &Connection, table: &str) -> Result<bool> {
    let sql = "SELECT 1 FROM pragma_table_list(?) WHERE wr OR type NOT IN ('table', 'view')";
    Ok(!connection.prepare_cached(sql)?.exists([table])?)
}

/// Whether an insert lists its columns, and this is not among them.
pub fn leaves_out(insert: &str, column: &str) -> bool {
    let tokens = tokens(insert, Engine::Sqlite);
    let head = tokens.split(|token| token.is_any(&["values", "select"])).next().unwrap_or_default();
    let names_it =
        |token: &Token| token.text.trim_matches(['"', '`', '[', ']']).eq_ignore_ascii_case(column);
    has(head, &["(", "default"]) && !head.iter().any(names_it)
}

/// A `CREATE TABLE` whose key comes from a sequence, as on PostgreSQL and MySQL.
///
/// SQLite would give two open transactions the same key, one more than the largest that each can see.
/// It would also take `SERIAL` or `AUTO_INCREMENT` for part of a type's name, and make no key at all.
pub fn with_sequence(sql: &str) -> Option<String> {
    let tokens = tokens(sql, Engine::Sqlite);
    let open = tokens.iter().position(|token| token.is("("))?;
    let head = &tokens[..open];
    if !head.first()?.is("create") || !has(head, &["table"]) || has(head, &["as", "virtual"]) {
        return None;
    }
    let close = tokens.iter().rposition(|token| token.is(")")).filter(|&close| close > open)?;
    let mut depth = 0;
    let definitions = tokens[open + 1..close].split(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && token.is(",")
    });
    let definitions: Option<Vec<_>> = definitions.map(|tokens| definition(sql, tokens)).collect();
    Some(format!(
        "{}{}{}",
        &sql[..tokens[open].end()],
        definitions?.join(", "),
        &sql[tokens[close].start..]
    ))
}

fn definition(sql: &str, tokens: &[Token]) -> Option<String> {
    let (name, rest) = tokens.split_first()?;
    let (start, end) = (name.start, tokens.last()?.end());
    let key = tokens.windows(2).position(|pair| pair[0].is("primary") && pair[1].is("key"));
    let is_serial = rest.first().is_some_and(|kind| kind.is_any(&["serial", "bigserial"]));
    if is_serial || has(rest, &["auto_increment", "identity"]) {
        let key = if key.is_some() { " PRIMARY KEY AUTOINCREMENT" } else { " NOT NULL" };
        return Some(format!("{} INTEGER{key}", name.text));
    }
    let at = match key {
        Some(key) if tokens.get(key + 2).is_some_and(|next| next.is("(")) => {
            tokens.get(key + 3)?.end()
        }
        Some(key) => tokens[key + 1].end(),
        None => return Some(sql[start..end].into()),
    };
    Some(format!("{} AUTOINCREMENT{}", &sql[start..at], &sql[at..end]))
}

fn has(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| token.is_any(words))
}
