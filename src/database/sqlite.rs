//! The embedded SQLite.
//!
//! An in-memory database is one connection, in a pool of one. Holding that connection is holding the
//! write lock, which is how `FOR UPDATE` works; on a file, `BEGIN IMMEDIATE` takes it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, Null, ValueRef};
use rusqlite::{ErrorCode, ToSql};

use super::connection::{Connection, Control, Patience, Statement};
use super::sql::Verb;
use super::{Datasource, Parameter, Reply, refusal, reply};
use crate::value::{Error, Result, Value};
use crate::{concurrency, limits};

/// How many of SQLite's instructions pass between two looks at whether to stop.
pub const INSTRUCTIONS_PER_CHECK: u16 = 20_000;

const PREPARED_STATEMENTS: usize = 128;

thread_local! {
    /// That of the running statement, for SQLite's callbacks.
    static PATIENCE: Cell<Patience> = Cell::default();
}

pub struct Sqlite(rusqlite::Connection);

impl Sqlite {
    pub fn open(datasource: &Datasource) -> Result<Self> {
        let path = if datasource.is_in_memory() { ":memory:" } else { &datasource.address };
        if path.contains('?') && !path.starts_with("file:") {
            return Err(Error::unsupported("an option after an SQLite file's name")
                .hint("SQLite's own options go in a URI: jdbc:sqlite:file:shop.db?mode=ro"));
        }
        let mut connection = rusqlite::Connection::open(path)?;
        connection.set_prepared_statement_cache_capacity(PREPARED_STATEMENTS);
        let must_stop = || PATIENCE.get().check().is_err();
        connection.progress_handler(INSTRUCTIONS_PER_CHECK.into(), Some(must_stop))?;
        let mut since = Instant::now();
        connection.busy_handler(Some(move |tries| {
            if tries == 0 {
                since = Instant::now();
                concurrency::about_to_block();
            }
            std::thread::sleep(Duration::from_millis(1));
            !must_stop() && since.elapsed() < limits::DATABASE_WAIT
        }))?;
        Ok(Self(connection))
    }

    fn patiently<T>(patience: Patience, action: impl FnOnce() -> Result<T>) -> Result<T> {
        PATIENCE.set(patience);
        // SQLite says only that it was interrupted, and not why.
        action().map_err(|error| patience.check().err().unwrap_or(error))
    }
}

impl Connection for Sqlite {
    fn run(&mut self, statement: &Statement) -> Result<Reply> {
        Self::patiently(Patience::new(statement.options.timeout), || {
            if statement.sql.for_update && self.0.is_autocommit() {
                self.0.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
            }
            execute(&self.0, &mut *self.0.prepare_cached(&statement.text)?, statement)
        })
    }

    fn control(&mut self, control: Control) -> Result<()> {
        let sql = match control {
            Control::Begin(_) => "BEGIN IMMEDIATE".into(),
            other => other.standard_sql(),
        };
        Self::patiently(Patience::default(), || Ok(self.0.execute_batch(&sql)?))
    }

    fn kept_transaction(&self) -> bool {
        !self.0.is_autocommit()
    }
}

pub fn execute(
    connection: &rusqlite::Connection,
    prepared: &mut rusqlite::Statement,
    statement: &Statement,
) -> Result<Reply> {
    let verb = statement.sql.verb;
    let (mut reply, mut dates) = (Reply::default(), vec![]);
    let mut start_columns = |prepared: &rusqlite::Statement| {
        let columns = prepared.columns().enumerate().map(|(index, column)| {
            dates.extend(column.decl_type().is_some_and(holds_dates).then_some(index));
            (statement.sql.column_name(index, column.name()), vec![])
        });
        Vec::from_iter(columns)
    };
    let mut rows = prepared.query(rusqlite::params_from_iter(&statement.parameters))?;
    // The columns are certain only after the first step, since the schema may have changed.
    while let Some(row) = rows.next()? {
        if reply.columns.is_empty() {
            reply.columns = start_columns(row.as_ref());
        }
        if reply.record_count() < statement.max_rows() {
            reply.push_row(|index| cell(row.get_ref_unwrap(index)))?;
        } else if verb == Verb::Select {
            break;
        }
    }
    drop(rows);
    if reply.columns.is_empty() {
        reply.columns = start_columns(prepared);
    }
    for index in dates {
        reply.columns[index].1.iter_mut().for_each(read_as_date);
    }

    if matches!(verb, Verb::Insert | Verb::Change) {
        reply.affected = connection.changes();
    }
    if verb == Verb::Insert && reply.affected > 0 && statement.options.wants_keys {
        let key = reply::integer(connection.last_insert_rowid());
        reply.generated.push(("generatedKey".into(), key));
    }
    Ok(reply)
}

#[inline]
fn cell(value: ValueRef) -> Result<Value> {
    Ok(match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => reply::integer(integer),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => reply::text(bytes)?,
        ValueRef::Blob(bytes) => reply::binary(bytes)?,
    })
}

/// SQLite has no type for dates, but remembers what a column was declared as.
fn holds_dates(declared: &str) -> bool {
    let starts =
        |word: &str| declared.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    starts("date") || starts("timestamp")
}

fn read_as_date(cell: &mut Value) {
    if let Value::Text(text) = cell {
        *cell = reply::date(text);
    }
}

impl ToSql for Parameter {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => Null.to_sql(slot),
            Self::Bool(bool) => bool.to_sql(slot),
            Self::Integer(integer) => integer.to_sql(slot),
            Self::Untyped(whole) if *whole as i64 as f64 == *whole => (*whole as i64).to_sql(slot),
            Self::Float(number) | Self::Untyped(number) => number.to_sql(slot),
            Self::Decimal(digits) => match digits.parse::<i64>() {
                Ok(whole) => whole.to_sql(slot),
                Err(_) => digits.parse::<f64>().ok().to_sql(slot),
            },
            Self::Text(text) => text.as_str().to_sql(slot),
            Self::Binary(bytes) => bytes.to_sql(slot),
            Self::Date(_) | Self::Time(_) | Self::Timestamp(_) => self.to_string().to_sql(slot),
        }
    }
}

impl From<rusqlite::Error> for Error {
    #[cold]
    fn from(error: rusqlite::Error) -> Self {
        let (cause, message) = match error {
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error), msg),
            other => (other.sqlite_error().copied(), other.to_string()),
        };
        let violation = cause.is_some_and(|cause| cause.code == ErrorCode::ConstraintViolation);
        // JDBC gives the primary result code, which is the low byte of the extended one.
        let code = cause.map_or(0, |cause| cause.extended_code.get() & 0xff);
        refusal(message, if violation { "23000" } else { "" }, code)
    }
}
